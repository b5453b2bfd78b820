// Writes the console to dist/web, where the built server looks for it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { bundle } from './bundle.js';

const folder = new URL('../dist/web/', import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, contents] of await bundle()) writeFileSync(new URL(name, folder), contents);
