import { type TObject, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import { type ValueError, ValueErrorType } from '@sinclair/typebox/errors';
import { Value } from '@sinclair/typebox/value';
import type { FastifyRequest, FastifySchemaCompiler, RouteOptions } from 'fastify';
import { RepriceError } from '../src/errors.js';

const documentedOnlySchemas = new WeakSet<object>();

/** For a body that its route checks itself, with better messages than a schema can give. */
export function documentedOnly(schema: TSchema): TUnsafe<unknown> {
  const copy = Type.Unsafe<unknown>(schema);
  documentedOnlySchemas.add(copy);
  return copy;
}

/** Makes every route of the API refuse unknown query options, and every write accept `confirm`. */
export function completeQuerySchema(route: RouteOptions): void {
  if (!route.url.startsWith('/v1/')) return;
  const given = (route.schema?.querystring as TObject | undefined)?.properties;
  const isWrite = !['GET', 'HEAD'].includes(String(route.method));
  const confirm = Type.Optional(Type.Boolean({ description: 'Overrides the guard.' }));
  const querystring = Type.Object({ ...given, ...(isWrite && { confirm }) }, { additionalProperties: false });
  route.schema = { ...route.schema, querystring };
}

/** A call that takes no body must not seem to have heeded one. */
export async function refuseUnknownBody({ routeOptions, body }: FastifyRequest): Promise<void> {
  if (routeOptions.url === undefined || routeOptions.schema?.body !== undefined) return;
  if (typeof body !== 'object' || body === null) return;
  const [field] = Object.keys(body);
  if (field !== undefined) {
    throw new RepriceError('invalid_request', `Unknown field "${field}". This call takes no body.`);
  }
}

export const validatorCompiler: FastifySchemaCompiler<TSchema> = ({ schema, httpPart }) => {
  if (documentedOnlySchemas.has(schema)) return (value) => ({ value });
  return (input) => {
    const value = httpPart === 'body' ? input : fromText(schema, input);
    const error = Value.Check(schema, value) ? undefined : Value.Errors(schema, value).First();
    return error ? { error: new RepriceError('invalid_request', explain(error, httpPart)) } : { value };
  };
};

/** Paths and queries hold only text. What does not convert exactly stays text, and fails its check. */
function fromText(schema: TSchema | undefined, value: unknown): unknown {
  if (schema?.type === 'object') {
    const properties = new Map<string, TSchema>(Object.entries(schema.properties));
    return Object.fromEntries(
      Object.entries(value ?? {}).map(([key, text]) => [key, fromText(properties.get(key), text)]),
    );
  }
  if (schema?.type === 'array') return [value].flat();
  if (schema?.type === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
  const isNumeric = schema?.type === 'integer' || schema?.type === 'number';
  return isNumeric && /^-?\d+(\.\d+)?$/.test(String(value)) ? Number(value) : value;
}

function explain({ type, path, schema, message }: ValueError, httpPart: string | undefined): string {
  const kind = httpPart === 'querystring' ? 'query option' : 'field';
  const name = path.slice(1).replaceAll('/', '.');
  if (type === ValueErrorType.ObjectAdditionalProperties) {
    const known = Object.keys(schema.properties).join(', ');
    return `Unknown ${kind} "${name}". ${known ? `The known ones are ${known}.` : 'This call takes none.'}`;
  }
  if (type === ValueErrorType.ObjectRequiredProperty) return `The ${kind} "${name}" is required`;
  const choices = (schema.anyOf as TSchema[] | undefined)?.map((choice) => choice.const);
  const expected = choices?.every((choice) => choice !== undefined)
    ? `Expected one of ${choices.join(', ')}`
    : message;
  return `${name === '' ? 'The body' : `The ${kind} "${name}"`} is not valid. ${expected}`;
}
