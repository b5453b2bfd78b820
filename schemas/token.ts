import { type Static, Type } from '@sinclair/typebox';

export const TOKEN_NAME: RegExp = /^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,63}$/u;

export const Identity = Type.Object(
  {
    name: Type.String({ description: 'The author in the audit list.' }),
    access: Type.Union([Type.Literal('read'), Type.Literal('write')]),
  },
  { additionalProperties: false },
);
export type Identity = Static<typeof Identity>;

export const Token = Type.Object({
  ...Identity.properties,
  createdAt: Type.Union([Type.String(), Type.Null()], { description: 'Null for a token from `--tokens`.' }),
});
export type Token = Static<typeof Token>;

export const NewToken = Type.Object({
  ...Token.properties,
  secret: Type.String({ description: 'Shown only here.' }),
});
export type NewToken = Static<typeof NewToken>;

export const HashedToken = Type.Object({ ...Token.properties, sha256: Type.String() });
export type HashedToken = Static<typeof HashedToken>;

export const StoredTokens = Type.Object({ tokens: Type.Array(HashedToken) });
export type StoredTokens = Static<typeof StoredTokens>;
