import { parse, v4, validate } from 'uuid';

function randomBytes(random: () => number): Buffer {
  return Buffer.from(Array.from({ length: 16 }, () => Math.floor(random() * 256)));
}

export function newId(random: () => number): string {
  return v4({ random: randomBytes(random) });
}

/** A job's id ends in its revision's number, so that the job can be found from the instant that commits. */
export function newJobId(random: () => number, revision: number): string {
  const bytes = randomBytes(random);
  bytes.writeUInt32BE(revision, 12);
  return v4({ random: bytes });
}

export function revisionOfJobId(id: string): number | undefined {
  return validate(id) ? Buffer.from(parse(id)).readUInt32BE(12) : undefined;
}
