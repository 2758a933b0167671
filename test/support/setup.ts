import fc from 'fast-check';

// A fixed seed makes every run the same; KINEVOX_SEED explores others.
fc.configureGlobal({ seed: Number(process.env.KINEVOX_SEED ?? 20260101) });
