const NOT_ASCII = /\P{ASCII}/u;

/** The form in which channels, brands, tags and categories are compared. */
export function fold(text: string): string {
  const trimmed = text.trim();
  return (NOT_ASCII.test(trimmed) ? trimmed.normalize('NFC').replace(/[İı]/g, 'i') : trimmed).toLowerCase();
}

/** `Shoes > Boots/` as `shoes/boots`. Empty if the path has no parts. */
export function foldCategory(path: string): string {
  return categoryLineage(path).at(-1) ?? '';
}

/** A folded path's ancestors and itself, shallowest first: `shoes`, `shoes/boots`. */
export function categoryLineage(path: string): string[] {
  const lineage: string[] = [];
  for (const part of path.split(/[/>]/).map(fold)) {
    if (part !== '') lineage.push(lineage.length === 0 ? part : `${lineage.at(-1)}/${part}`);
  }
  return lineage;
}
