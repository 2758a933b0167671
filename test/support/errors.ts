/** What `action` throws, for assertions on its fields. */
export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Expected an error, but nothing was thrown');
}
