import { type TNull, type TSchema, type TUnion, Type } from '@sinclair/typebox';

export function nullable<Value extends TSchema>(value: Value, description?: string): TUnion<[Value, TNull]> {
  return Type.Union([value, Type.Null()], description === undefined ? {} : { description });
}
