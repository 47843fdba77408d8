export const raw = (body, status) => ({ isRaw: true, status, body });
export const ok = (data) => ({ code: 0, message: 'success', data });
export const failure = (status, code, message) => raw({ code, message, data: message }, status);

export function slice(items, { pageNo, pageSize }) {
  return items.slice((pageNo - 1) * pageSize, pageNo * pageSize);
}

/** `pagesAvailable` is one too high when the last page is full, as the real one's is. */
export function page(items, params, show = (item) => item) {
  return ok({
    totalCount: items.length,
    pageNumber: Number(params.pageNo),
    pagesAvailable: Math.floor(items.length / params.pageSize) + 1,
    pageItems: slice(items, params).map(show),
  });
}
