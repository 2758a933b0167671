export function adapterName({ vendor, architecture, device, description }: GPUAdapterInfo): string {
  // Dawn turns "Device (Subzero)" into "device-subzero-".
  const model = (device || architecture).replace(/-$/, '');
  return [vendor, model].filter(Boolean).join(' ') || description || 'unnamed adapter';
}
