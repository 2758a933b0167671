require('kinevox/gpu');
require('./smoke.js').smoke().then(console.log);
