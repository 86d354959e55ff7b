// The light and dark themes, and the colours of frames in each.

/** @import { Explorer } from '../core/explorer.js' */
/** @import { Profile } from '../core/decode.js' */
/** @import { Box } from '../core/graph.js' */

const THEME_KEY = 'profconv-theme';
export const BOX_TEXT_COLOR = '#14171c';

/** Follows the system until the reader chooses. */
export class Theme {
  /** @type {string | null} */
  #choice = null;
  #system = matchMedia('(prefers-color-scheme: dark)');
  #style = getComputedStyle(document.documentElement);

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    try {
      this.#choice = localStorage.getItem(THEME_KEY);
    } catch {
      // A sandboxed page has no storage.
    }
    this.#apply();
    this.#system.addEventListener('change', () => {
      this.#apply();
      changed();
    });
  }

  get dark() {
    return this.#choice ? this.#choice === 'dark' : this.#system.matches;
  }

  #apply() {
    document.documentElement.dataset.theme = this.dark ? 'dark' : 'light';
  }

  toggle() {
    this.#choice = this.dark ? 'light' : 'dark';
    try {
      localStorage.setItem(THEME_KEY, this.#choice);
    } catch {
      // The choice then lasts until the page closes.
    }
    this.#apply();
    this.changed();
  }

  /** @param {string} name A CSS variable, without its dashes. */
  get(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }

  /** @param {number} pixels */
  font(pixels) {
    return `${pixels}px ${getComputedStyle(document.body).fontFamily}`;
  }

  /**
   * @param {Profile['header']['families'][0]} family
   * @param {number} tint
   * @param {number} shade
   */
  familyColor({ hue, hueRange, saturation }, tint = 128, shade = 1.5) {
    const lightness = (this.dark ? 57 : 70) + shade * 2.5;
    const strength = saturation * (this.dark ? 0.68 : 1);
    return `hsl(${Math.round(hue + (hueRange * tint) / 256)} ${strength}% ${lightness}%)`;
  }

  /**
   * Orange against blue, which stay apart in every common kind of colour blindness.
   * @param {number} change From -1 (all is gone) to 1 (all is new).
   */
  changeColor(change) {
    const strength = Math.min(1, Math.abs(change) * 1.6) ** 0.7;
    const same = this.dark ? [150, 155, 164] : [226, 228, 232];
    const far = change > 0 ? [246, 146, 48] : [88, 160, 240];
    return `rgb(${same.map((part, at) => Math.round(part + (far[at] - part) * strength))})`;
  }
}

/**
 * Where all code is of one kind, kinds would say nothing.
 * @param {Explorer} explorer
 */
export function colorsByPackage({ view, profile: { header, families } }) {
  if (view.color) return view.color === 'package';
  return families.filter((family) => header.families[family].isCode).length < 2;
}

/**
 * The colours of functions and boxes by name and kind.
 * @param {Explorer} explorer
 * @param {Theme} theme
 */
export function framePalette(explorer, theme) {
  const {
    header: { families },
    colors: { family, tint, shade, hasTiers },
  } = explorer.profile;
  const byPackage = colorsByPackage(explorer);
  /** @param {number} name */
  const ofName = (name, own = family[name]) => {
    if (name === 0) return theme.familyColor({ ...families[0], saturation: 0 });
    return theme.familyColor(
      families[byPackage && families[own].isCode ? 0 : own],
      tint[name],
      shade[name],
    );
  };
  /** @param {Box} box */
  const ofBox = (box) => {
    if (!hasTiers) return ofName(box.name);
    const tiers = box.tiers();
    return ofName(box.name, tiers.indexOf(tiers.reduce((a, b) => Math.max(a, b))));
  };
  return { ofName, ofBox };
}
