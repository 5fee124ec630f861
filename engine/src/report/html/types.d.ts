// The page's data, as `data.rs` writes it. A case is as in the JSON report, with a few fields more.

interface Report {
  platforms: Platform[];
  invocations: Invocation[];
  summary: Tally;
  /** Fewer than the summary counts, if the page has no room for all. */
  cases: Case[];
  contrasts: Contrast[];
  /** Those of the runs and of the cases, each once. Fewer than the count, if the page has no room for all. */
  warnings: string[];
  warning_count: number;
}

type Tally = Record<string, number>;

/** A column of the grid. */
interface Platform {
  name: string;
  devices: string;
  summary: Tally;
}

interface Invocation {
  column: number;
  facts: [string, string][];
}

interface Case {
  id: string;
  file: string;
  column: number;
  invocation: number;
  verdict: string;
  message: string;
  seconds: number;
  /** The page had no room for the fields below. */
  brief?: boolean;
  tags?: string[];
  params?: Record<string, string>;
  metrics?: Record<string, Metric>;
  phase?: string;
  status?: string;
  signal?: string;
  location?: Excerpt;
  used_at?: { file: string; line: number }[];
  thread_rows?: { at_fault: boolean; cells: string[] }[];
  stacks?: { threads: string[]; frames: string[] }[];
  known_reason?: string;
  runs?: { matching: number; total: number };
  attempts?: { verdict: string; message: string }[];
  notes?: string[];
  warning_lines?: string[];
  scratch?: string;
  rerun?: string;
  output?: string;
}

interface Excerpt {
  file: string;
  line: number;
  column: number;
  end_column: number;
  source_line: number;
  source: string[];
}

/** How one case's steps differ between two platforms. */
interface Contrast {
  id: string;
  columns: [number, number];
  /** Each count is more than are listed, if the page has no room for all. */
  change_count: number;
  timing_count: number;
  changes: Difference[];
  timing: Difference[];
  edited_files: string[];
}

interface Difference {
  location: Excerpt;
  ways: { call: string; circumstances: string[]; rows: { label: string; cells: [string, string] }[] }[];
  other_ways: number;
}

interface Metric {
  count: number;
  rate: number;
  unit?: string;
  series?: { seconds: number; rate: number }[];
  quantiles?: { percent: number; ns: number }[];
  p50_ns?: number;
  p99_ns?: number;
}

/** One id, with its case on each platform that ran it. */
interface Row {
  id: string;
  cells: (Case | undefined)[];
  severity: number;
  contrasts: Contrast[];
  /** What a search looks in, in lower case. */
  words: string;
}

type Child = Node | string | false | undefined;

interface Axis {
  /** From a value to its place, between 0 and 1. */
  place: (value: number) => number;
  ticks: [number, string][];
}
