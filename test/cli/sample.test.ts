import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mapFolder } from './maps.js';

const HARD = 'my-map/HardStandard.dat';
const FILES = {
  'v2.dat': `{"_version":"2.2.0","_notes":[{"_time":1,"_customData":{"_track":"a"}}],"_customData":{
    "_pointDefinitions":[{"_name":"both","_points":[[0,0,0,0],[0,270,0,1]]}],
    "_customEvents":[{"_time":0,"_type":"AnimateTrack","_data":{"_track":"a","_duration":2,"_position":"both","_rotation":"both"}}]}}`,
  'vivify.dat': `{"version":"3.3.0","customData":{"customEvents":[{"b":1,"t":"SetGlobalProperty",
    "d":{"duration":2,"properties":[{"id":"_Glow","type":"Float","value":[[0,0],["baseEnergy",1]]}]}}]}}`,
};

test.each([
  ['[[0,0],[1,0.3],[5,0.3],[5,1]] --to 0.3 --step 0.1', /^time,value 0,0 0.1,0.33\d+ 0.2,0.66\d+ 0.3,1$/],
  ['[[0,0,0,0],[0,270,0,1]] -p _rotation --from 0.5 --count 1', /^time,x,y,z 0.5,0,-4(5|4.9999)[\d.]*,0$/],
  ['[0,0,0] --kind rotation --quaternions --count 1', 'time,x,y,z,w 0,0,0,0,1'],
  [`${HARD} --definition lift --count 2`, 'time,x,y,z 0,0,0,0 1,0,4,0'],
  [`${HARD} --definition customData.customEvents[2].d.dissolve[1] --from 0.25 --to 0.25`, 'time,value 0.25,0.25'],
  ['my-map.zip -d Hard --track lead -p offsetPosition --from 2 --step 3', 'beat,x,y,z 2,,, 5,0,1,0 8,0,4,0'],
  [`${HARD} --track lead -p localRotation --count 3`, 'beat,x,y,z 2,0,0,0 3,0,45,0 4,0,90,0'],
  [`${HARD} --track lead --path-at 1 --step 0.25 --to 0.5`, 'life,value 0,0 0.25,0.25 0.5,1'],
  ['v2.dat --track a -p _position --count 2', 'beat,x,y,z 0,0,0,0 2,0,270,0'],
  ['vivify.dat --vivify global --base baseEnergy=4 --from 2 --count 1', 'beat,value 2,2'],
])('samples %s', (line, expected) => {
  const rows = mapFolder(FILES).outputOf(`sample ${line} --format csv`).trim().replaceAll('\n', ' ');
  expect(rows).toEqual(typeof expected === 'string' ? expected : expect.stringMatching(expected));
});

test('prints a table by default, and takes the format from the name of the output', () => {
  const { outputOf, path } = mapFolder({ '[old].json': '[[0,0],[1,3]]' });
  expect(outputOf('sample [old].json --step 2')).toBe('time     value\n   0         0\n   2  0.666667\n');
  outputOf(`sample ${HARD} --track lead -p offsetPosition --from 0 --count 2 -o out.json`);
  expect(JSON.parse(readFileSync(path('out.json'), 'utf8'))).toEqual([
    { beat: 0, x: null, y: null, z: null },
    { beat: 8, x: 0, y: 4, z: 0 },
  ]);
});

test('says so when the map has events that the game drops', () => {
  const result = mapFolder().run('sample my-map -d Expert --track lead --count 1');
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining('see kinevox check') });
});

test.each([
  ['[[0,0],[1]]', 1, 'key 1: expected 2 numbers'],
  ['[0] --from 2 --to 1', 2, '--to must not lie before'],
  ['[0] --step 1e-9', 2, 'more than 1,000,000 rows'],
  ['[0] --base baseHead=1', 2, '--base: name must be a base'],
  ['my-map --track lead', 2, 'pick one with --difficulty'],
  [HARD, 2, '--definition, --track or --vivify'],
  [`${HARD} --track led`, 2, 'there are "lead"'],
  [`${HARD} --track lead`, 2, 'with --property; there are'],
  [`${HARD} --track lead -p dissolve`, 2, 'give --path-at'],
  [`${HARD} --definition lift -o ${HARD}`, 2, 'is the input'],
  [`${HARD} --definition lift -o my-map/Info.dat`, 2, "a map's Info.dat"],
  ['[0,90,0] --quaternions', 2, 'give --kind rotation'],
  ['v2.dat --definition both', 2, 'is used as vec3 and as rotation'],
])('refuses %s', (line, status, message) => {
  mapFolder(FILES).expectFailure(`sample ${line}`, status, message);
});
