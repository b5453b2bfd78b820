const STATUS_BY_CODE = {
  invalid_request: 400,
  invalid_file: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  guard: 409,
  limit_exceeded: 413,
  unsupported_media_type: 415,
  idempotency_key_reused: 422,
  damaged: 500,
  newer_format: 500,
  cannot_start: 500,
  unavailable: 503,
  disk_full: 507,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

/** A failure with a stable code and a message that names its cause. */
export class RepriceError extends Error {
  readonly code: ErrorCode;
  readonly status: number;
  /** Further members of the problem document, such as the guard's `impact`. */
  readonly extra: Record<string, unknown>;

  constructor(
    code: ErrorCode,
    message: string,
    options: { cause?: unknown; extra?: Record<string, unknown> } = {},
  ) {
    super(message, { cause: options.cause });
    this.name = 'RepriceError';
    this.code = code;
    this.status = STATUS_BY_CODE[code];
    this.extra = options.extra ?? {};
  }
}

/** An outage is nobody's fault: the work waits for it to pass, and uses up no attempts. */
export function isOutage(error: unknown): boolean {
  return error instanceof RepriceError && (error.code === 'unavailable' || error.code === 'disk_full');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
