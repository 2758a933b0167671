import { create, element } from '../shell/dom.js';
import { letterOf, watchKeys } from '../shell/keys.js';
import { movesCamera } from './controls.js';
import { TOOLS, type Tool } from './tools.js';

/** The buttons and keys of the tools, and of resetting the camera. */
export class Toolbar {
  /** The tool that a click or a tap uses. */
  tool = TOOLS[0];

  constructor(actions: { useAtCenter(tool: Tool): void; resetCamera(): void }) {
    const buttons = TOOLS.map((tool) => {
      const key = create('kbd', { className: 'for-mouse' }, tool.key);
      const onclick = () => {
        this.tool = tool;
        for (const [at, button] of buttons.entries()) button.ariaPressed = String(TOOLS[at] === tool);
      };
      return create('button', { onclick, ariaPressed: String(tool === this.tool) }, `${tool.label} `, key);
    });
    element('tools').append(...buttons);
    element('reset-camera').onclick = actions.resetCamera;

    const world = element('world');
    world.onpointerdown = () => world.classList.remove('aiming');
    watchKeys('world', (event) => {
      const [{ key }, letter] = [event, letterOf(event)];
      const tool = TOOLS.find((each) => each.key === letter);
      if (key.length === 1 || key.startsWith('Arrow')) world.classList.add('aiming');
      // Colemak has R in the place of S.
      if (movesCamera(event)) return false;
      if (tool) actions.useAtCenter(tool);
      else if (letter === 'R') actions.resetCamera();
      else return false;
      return true;
    });
  }
}
