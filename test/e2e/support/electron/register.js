// `node --import` this, and `electron` means the double beside it.
import { register } from 'node:module';
import './controls.js';

register('./resolve.js', import.meta.url);
