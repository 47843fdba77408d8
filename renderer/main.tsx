import { createRoot } from 'react-dom/client';
import icon from './icon.svg?inline';
import { App } from './shell/app';
import { spellBidiControlsIn } from './ui/bidi';
import { keepFocusIn } from './ui/focus';
import './theme.css';

// The CSP allows no image by address. The build inlines this one, but not one that index.html links.
document.querySelector('link[rel=icon]')?.setAttribute('href', icon);

const root = document.getElementById('root');
if (root) {
  keepFocusIn(root);
  spellBidiControlsIn(document.body);
  createRoot(root).render(<App />);
}
