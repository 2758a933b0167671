export function adapterName({ vendor, architecture, device, description }: GPUAdapterInfo): string {
  return [...new Set([vendor, device || architecture])].filter(Boolean).join(' ') || description || 'unnamed adapter';
}
