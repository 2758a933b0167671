import { type Command, Option } from 'commander';

const work = () => import('./run.js');

export function addLpVec3Command(program: Command): void {
  const lpvec3 = program.command('lpvec3').description("encode or decode one of Minecraft's velocity vectors");
  lpvec3
    .command('encode')
    .description('print the bytes of a vector in hex')
    .argument('<xyz...>', 'three numbers, in blocks per tick')
    .addOption(
      new Option('--rules <rules>', 'strict refuses values out of range; game clamps them')
        .choices(['strict', 'game'])
        .default('strict'),
    )
    .option('--json', 'print the bytes and what they decode to as JSON')
    // Lets -Infinity and -1E3 through. Anything else is then refused as a number.
    .allowUnknownOption()
    .addHelpText('after', '\nExample:\n  kinevox lpvec3 encode 10 0.2 -5')
    .action(async (xyz, flags) => (await work()).runEncode(xyz, flags));
  lpvec3
    .command('decode')
    .description('print x, y and z')
    .argument('<hex...>', 'the bytes of one vector, with or without spaces, commas and 0x')
    .option('--json', 'print the bytes and what they decode to as JSON')
    .addHelpText('after', '\nExample:\n  kinevox lpvec3 decode f9 ff 7f fe eb ed')
    .action(async (hex, flags) => (await work()).runDecode(hex, flags));
}
