import type { VNode } from 'preact';

export function RevisionLink({ number }: { number: number }): VNode {
  return <a href={`#/revisions/${number}`}>Revision {number}</a>;
}
