// A colour for each block, by its name. They are model-labelled: chosen to recall the game's maps and textures, and
// copied from neither.

const DYES = {
  light_blue: 0x4fb0dc,
  light_gray: 0x8f8f88,
  white: 0xe9ecec,
  orange: 0xee7718,
  magenta: 0xbb47b3,
  yellow: 0xf6c52a,
  lime: 0x72b91e,
  pink: 0xec8dac,
  gray: 0x40464a,
  cyan: 0x178991,
  purple: 0x7a2cad,
  blue: 0x363b9e,
  brown: 0x734829,
  green: 0x556e1d,
  red: 0xa22823,
  black: 0x1a1b20,
};

/** The planks, and the bark. */
const WOODS = {
  dark_oak: [0x452d16, 0x3c2f1b],
  pale_oak: [0xe2d8d6, 0x59504d],
  oak: [0xa4844f, 0x6d5533],
  spruce: [0x735531, 0x3d2813],
  birch: [0xc3b27b, 0xd6d5cf],
  jungle: [0xa07351, 0x57451b],
  acacia: [0xa95b33, 0x686157],
  cherry: [0xe2b3ad, 0x38222d],
  mangrove: [0x763731, 0x54432a],
  poplar: [0x9b8f80, 0x54432f],
  bamboo: [0xc3ae52, 0x7f903a],
  crimson: [0x663147, 0x5d1a1e],
  warped: [0x2b6963, 0x3a3b4e],
};

const TERRACOTTA = 0x985e44;
const SNOW = 0xf6fbfb;

type Rule = [names: RegExp, color: number];

/** The first that matches counts. These go before the dyes and the woods, whose words they contain. */
const EXCEPTIONS: Rule[] = [
  [/^potted_|^flower_pot|^decorated_pot/, 0x7f4a37],
  [/^orange_poplar_leaves/, 0xc9762a],
  [/^yellow_poplar_leaves/, 0xd6ad33],
  [/^red_poplar_leaves/, 0xa93a2b],
  [/^cherry_leaves/, 0xe8aec6],
  [/^pale_oak_leaves|^pale_moss/, 0x78806f],
  [/^spruce_leaves/, 0x36593a],
  [/^birch_leaves/, 0x5c7d3c],
  [/azalea/, 0x5f7c2e],
  [/_leaves$/, 0x3c7526],
  [/^bamboo$|^cactus|dripleaf|^melon|^sugar_cane|^pitcher/, 0x62932e],
  [/red_sand/, 0xb96422],
  [/^red_nether_brick/, 0x4a0c0e],
  [/^blue_ice/, 0x74a7fb],
  [/^crimson_nylium/, 0x852121],
  [/^warped_nylium|^warped_wart/, 0x22766e],
  [/^brown_mushroom/, 0x957051],
  [/^red_mushroom/, 0xc83030],
];

const RULES: Rule[] = [
  [/^water$/, 0x3566d6],
  [/^lava$/, 0xf2641a],
  [/^fire$|^campfire/, 0xf59a2a],
  [/^soul_(fire|lantern|campfire)/, 0x4fd0d8],
  [/^nether_portal/, 0x7a1fd6],
  [/^end_(portal|gateway)$/, 0x0c0a18],
  [/^barrier/, 0xe30b0b],
  [/^tinted_glass/, 0x2c272e],
  [/^glass/, 0xcfe6ea],
  [/^packed_ice/, 0x8db4f8],
  [/^(frosted_)?ice$/, 0x93b9fc],
  [/^slime/, 0x6fc05b],
  [/^honey_block/, 0xf9b936],
  [/^sea_lantern|^beacon|^conduit|^end_rod/, 0xc4e3dc],
  [/^verdant_froglight/, 0xd3ead0],
  [/^pearlescent_froglight/, 0xecdfe6],
  [/^glowstone|lantern$|^shroomlight|^ochre_froglight/, 0xf3c473],
  [/^magma/, 0x93421f],
  [/^grass_block/, 0x6a9e3f],
  [/^moss_/, 0x5a6f2d],
  [/^mycelium/, 0x706366],
  [/^podzol/, 0x5e421a],
  [/^dirt_path/, 0x957b42],
  [/^farmland/, 0x5a3820],
  [/dirt$/, 0x866043],
  [/^packed_mud|^mud_brick/, 0x8c6a4f],
  [/^mud$/, 0x3d3a3d],
  [/^clay/, 0xa0a7b3],
  [/gravel/, 0x847f7e],
  [/^soul_s/, 0x4f3c30],
  [/sand/, 0xdacea0],
  [/^(powder_)?snow(_block)?$/, SNOW],
  [/^terracotta/, TERRACOTTA],
  [/^coal_block/, 0x141414],
  [/^deepslate_.*_ore/, 0x5d5c5e],
  [/^nether_(gold|quartz)_ore/, 0x7a4036],
  [/^coal_ore/, 0x5f5f5f],
  [/^iron_ore|^raw_iron/, 0x9a8977],
  [/^copper_ore/, 0x83836f],
  [/^gold_ore/, 0xa0925f],
  [/^redstone_ore/, 0x946564],
  [/^lapis_ore/, 0x5f6e94],
  [/^diamond_ore/, 0x74a09f],
  [/^emerald_ore/, 0x639272],
  [/^oxidized_/, 0x52a285],
  [/^weathered_/, 0x6c996e],
  [/^exposed_/, 0xa17e68],
  [/copper|^lightning_rod/, 0xc06b4f],
  [/gold_block|^bell/, 0xf5cf3f],
  [/^iron_(block|door|trapdoor)/, 0xdadada],
  [/^diamond/, 0x63e8e0],
  [/^emerald/, 0x2bcb58],
  [/^lapis/, 0x20448d],
  [/^redstone_block|^tnt/, 0xb4261a],
  [/^netherite|^ancient_debris/, 0x4a3f3e],
  [/obsidian|^dragon_egg|^ender_chest|^respawn_anchor|^enchanting/, 0x1c142b],
  [/blackstone/, 0x2f2a31],
  [/deepslate/, 0x4d4d51],
  [/^bedrock/, 0x424242],
  [/basalt/, 0x504f54],
  [/^netherrack/, 0x662928],
  [/^nether_wart_block/, 0x760606],
  [/nether_brick/, 0x2f171b],
  [/^end_stone|^end_portal_frame/, 0xdbde9e],
  [/^purpur|^shulker_box/, 0xa77ca7],
  [/^chorus/, 0x6b456b],
  [/amethyst/, 0x8762bf],
  [/^dark_prismarine/, 0x345c4c],
  [/prismarine/, 0x63a297],
  [/quartz|^calcite|^cobweb/, 0xe8e4dc],
  [/diorite/, 0xbebebf],
  [/granite/, 0x966856],
  [/andesite/, 0x878888],
  [/tuff/, 0x6b6d66],
  [/dripstone/, 0x866b5c],
  [/sulfur/, 0xc7bb62],
  [/cinnabar/, 0x9a4a42],
  [/resin|pumpkin|^honeycomb/, 0xcf721a],
  [/^mossy_|^infested_mossy/, 0x707862],
  [/^brick/, 0x976253],
  [/sculk/, 0x0f2830],
  [/^dead_.*coral/, 0x837c78],
  [/^tube_coral/, 0x3258cf],
  [/^brain_coral/, 0xcf5b9f],
  [/^bubble_coral/, 0xa51ba2],
  [/^fire_coral/, 0xa4232f],
  [/^horn_coral|sponge/, 0xd0c545],
  [/^hay|^straw|^bee|^scaffolding/, 0xb8962f],
  [/^dried_kelp/, 0x313b26],
  [/^bone|skull$|^mushroom_stem|_egg$|^target|cake$|^dried_ghast/, 0xd8d3c0],
  [/_head$|^cocoa|^shelf_mushroom|^creaking_heart|^redstone_lamp/, 0x76573c],
  [/chest|bookshelf|_table$|^barrel|^loom|^lectern|^composter|^note_block|^jukebox|^daylight/, 0x96723c],
  [/command_block|^structure_block|^jigsaw|^test_/, 0x8d7a8c],
  [/anvil|cauldron|^hopper|bars$|chain$|spawner|^vault|^heavy_core|^brewing/, 0x484a4e],
  [/^smooth_stone/, 0x9e9e9e],
  [/stone|furnace|piston|^smoker|^dispenser|^dropper|^observer|^crafter|^sea_pickle|candle/, 0x7d7d7d],
];

const matching = (rules: Rule[], name: string) => rules.find(([names]) => names.test(name))?.[1];

/** `share` of `other`, and the rest of `color`. */
function mix(color: number, other: number, share: number): number {
  const channel = (shift: number) =>
    Math.round(((color >> shift) & 255) * (1 - share) + ((other >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

function dyed(name: string): number | undefined {
  const dye = Object.entries(DYES).find(([word]) => name.startsWith(`${word}_`))?.[1];
  if (dye === undefined) return undefined;
  // A material belongs to a colour, so glass must differ from wool.
  if (name.includes('glass')) return mix(dye, 0xffffff, 0.1);
  return /(?<!glazed)_terracotta/.test(name) ? mix(dye, TERRACOTTA, 0.55) : dye;
}

function wooden(name: string): number | undefined {
  const wood = Object.entries(WOODS).find(([word]) => name.includes(`${word}_`))?.[1];
  return wood?.[/^(?!stripped).*_(log|wood|stem|hyphae|block|roots)$/.test(name) ? 1 : 0];
}

/** @throws Error for a name that no rule covers, so that a new block is never grey by accident. */
export function colorOf(block: string, isSnowy: boolean): number {
  const name = block.replace(/^waxed_/, '');
  const color = isSnowy ? SNOW : (matching(EXCEPTIONS, name) ?? dyed(name) ?? wooden(name) ?? matching(RULES, name));
  if (color === undefined) throw new Error(`No rule gives ${block} a colour`);
  return color;
}
