// undici's index loads fetch, WebSocket and its mocks, which takes longer than a whole CLI command may.
declare module 'undici/lib/dispatcher/client.js' {
  export { Client as default } from 'undici';
}
