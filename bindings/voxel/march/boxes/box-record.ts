export * from '../../boxes/box-record.js';
