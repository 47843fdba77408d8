export function resolve(specifier, context, next) {
  return next(specifier === 'electron' ? new URL('./double.js', import.meta.url).href : specifier, context);
}
