/** A random prefix for the events that pass between the page's world and ours. The host supplies it. */
declare const TOKEN: string;

/** What the host calls. All but `call` take or give a node, which JSON cannot carry. */
declare var tabwright: {
  call(name: string, request: object): string | Promise<string>;
  start(): void;
  link(owner: Element, frame: string): void;
  element(id: number): Element;
};

/** Enough of an element to name it in a message. */
interface Brief {
  id: number;
  role: string;
  name: string;
}

interface Point {
  x: number;
  y: number;
}

/** A target other than a ref or a point, as the host parsed it. */
type Query =
  | { by: "css" | "xpath"; selector: string }
  | { by: "text" | "label"; text: Needle }
  | { by: "role"; role: string; name: Needle | null };

interface Needle {
  text: string;
  exact: boolean;
}

/** One line of a snapshot, with the lines below it. */
interface Item {
  role: string;
  name: string;
  text: string;
  states: string[];
  children: Item[];
  /** Set on what gets a ref. */
  element?: Element;
  /** The element that it stands for, in case it turns out to need a ref. */
  source?: Element;
  /** Whether it, or anything below it, can be acted on. */
  acts?: boolean;
}

interface Element {
  scrollIntoViewIfNeeded(center?: boolean): void;
}

/** The text of an editor that does not keep it in the DOM. */
declare class EditContext {
  text: string;
}

interface HTMLElement {
  editContext: EditContext | null;
}

/** WebMCP, as Chromium has it. */
interface ModelContext {
  getTools(): Promise<{ name: string; description: string; inputSchema?: object; origin: string; window: Window }[]>;
  executeTool(tool: object, input: object): Promise<string | null>;
}
