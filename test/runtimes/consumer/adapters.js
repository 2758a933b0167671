// The job of the two entry points that work with another library.
import { deepEqual } from 'node:assert/strict';
import { once } from 'node:events';
import { accelerate, relay } from 'kinevox/minecraft-protocol';
import { InstancedCrowd } from 'kinevox/three';
import minecraft from 'minecraft-protocol';
import * as three from 'three';

const box = Object.assign(new three.Mesh(new three.BoxGeometry(2, 2, 2)), { name: 'box' });
const slide = new three.AnimationClip('slide', 1, [
  new three.VectorKeyframeTrack('box.position', [0, 1], [0, 0, 0, 8, 0, 0]),
]);
const crowd = new InstancedCrowd(new three.Group().add(box), [slide], 2);
crowd.update({ clips: new Uint32Array(2), times: Float32Array.of(0, 0.5) });
deepEqual(crowd.getVertexPosition(box, 1, 0, new three.Vector3()).toArray(), [5, 1, 1]);

const settings = { host: '127.0.0.1', version: '1.21.11', 'online-mode': false, username: 'Bot' };
async function listen(onJoin) {
  const server = minecraft.createServer({ ...settings, port: 0 }).on('playerJoin', onJoin);
  await once(server, 'listening');
  return server.socketServer.address().port;
}
const serverPort = await listen((player) => player.write('entity_head_rotation', { entityId: 7, headYaw: 10 }));
const proxyPort = await listen((player) => {
  const toPlayer = { entity_head_rotation: (params) => ({ ...params, headYaw: 2 * params.headYaw }) };
  relay(player, minecraft.createClient({ ...settings, port: serverPort }), { toPlayer });
});
const bot = minecraft.createClient({ ...settings, port: proxyPort });
accelerate(bot);
deepEqual((await once(bot, 'entity_head_rotation'))[0], { entityId: 7, headYaw: 20 });

console.log('all parts work');
process.exit();
