#!/usr/bin/env node
import { runChunks } from './chunks';
import { skipWasmOptimisation } from './wasm';

skipWasmOptimisation();
// index.ts and all that it uses, as scripts/cli-bundle.ts builds them.
runChunks(import.meta.dirname, 'cli-index.cjs');
