// The data that ../trace/page.cpp writes into the page. Steps count from 1, and -1 stands for "none".

/** Each value holds from its step until the next one's. */
type Changes<T> = [step: number, value: T][];

interface Lane {
  number: number;
  name: string;
  javaName: string;
  origin: string;
  startEvent: number;
  activity: Changes<string>;
}

interface Told {
  step: number;
  text: string;
}

interface TraceEvent extends Told {
  thread: number;
  kind: string;
  other: number;
  source: string;
  method: string;
}

type Entry =
  [position: number, task: string, from: number, until: number, taker: number, isPlaceholder: 0 | 1];

type Site = [file: string, line: number, functionName: string];

interface Task {
  number: number;
  name: string;
  parent: number;
  thread: number;
  /** The steps at which it is made, taken and done. */
  from: number;
  begun: number;
  ended: number;
  outcome: string;
}

interface Queue {
  name: string;
  owner: number;
  from: number;
  base: Changes<number>;
  top: Changes<number>;
  entries: Entry[];
}

interface Pool {
  name: string;
  /** Empty for a pool that the run only reads. */
  title: string;
  jdk: number;
  parallelism: number;
  words: Record<string, Changes<string>>;
  /** The same changes, as the design's description reads them. */
  readings: Record<string, Changes<[shown: string, meaning: string]>>;
  /** A push is a thread's number, and a pop is -1. */
  idleChanges: Changes<number>;
  queues: Queue[];
}

interface Run {
  title: string;
  outcome: string;
  failure?: { step: number; state: string[]; clues: Told[] };
  steps: number;
  headline: string;
  reasons: string[];
  landmarks: { title: string; step: number }[];
  threads: Lane[];
  events: TraceEvent[];
  /** The last two are indices into `phrases`. */
  accesses:
    [thread: number, site: number, text: string, method: number, deed: number, java: number][];
  phrases: string[];
  sites: Site[];
  tasks: Task[];
  /** The numbers of the tasks whose bodies never start, even if a thread takes them. */
  neverRun: number[];
  pools: Pool[];
  labels: [task: number, label: string][];
}

interface PageData {
  version: number;
  heading: string;
  runs: Run[];
  sources: Record<string, string>;
}

/** Adds to the path that has this class. */
type Pen = (className: string, part: string) => void;
