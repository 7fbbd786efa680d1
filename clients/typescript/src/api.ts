// The service's bodies and queries. Do not edit: `make types` writes this from OpenAPI.

/** A `Date`, or text: RFC 3339, YYYY-MM-DD, YYYY-MM or YYYY. */
export type Time = Date | string;

/** One Cedar expression for each action. */
export interface AccessRules {
  read?: string | null;
  write?: string | null;
  attest?: string | null;
  review?: string | null;
  admin?: string | null;
}

export interface AccessRulesPatch {
  read?: string | null;
  write?: string | null;
  attest?: string | null;
  review?: string | null;
  admin?: string | null;
}

/** An episode that would be stored, with the dates that it and its facts would have. */
export interface Addition {
  content: string;
  name: string | null;
  valid_at: string;
  invalid_at: string | null;
  facts: Statement[];
}

export interface AliasList {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  aliases: DeclaredAlias[];
}

/** A removal may come in the query, in the body, or partly in each. */
export interface AliasParts {
  /** Needed to end what a person attested. */
  human_signal?: "requested" | "confirmed" | null;
  alias?: string | null;
  name?: string | null;
}

/** What supersedes a part of an item's record. */
export interface Amendment {
  episode_id: string;
  title: string | null;
  since: string;
}

/** A check that was not asked for is null. */
export interface Audit {
  as_of: string;
  known_at: string;
  warnings: string[];
  merge: Findings | null;
  contradiction: Findings | null;
  staleness: Findings | null;
  /** How many reviews this run added. */
  filed: number;
}

export interface AuditRequest {
  /** What was true then. Default: `known_at`, else now. */
  as_of?: Time | null;
  /** What the service had been told by then. */
  known_at?: Time | null;
  /** All by default. */
  checks?: ("merge" | "contradiction" | "staleness")[] | null;
  /** The most candidates for each check. Each becomes a review. */
  limit?: number;
  /** Report, but file nothing and ask no model. */
  dry_run?: boolean;
  /** Ask the LLM, if one is configured, about each new finding. */
  verdicts?: boolean;
}

/** A live episode that stands in a write's way. */
export interface Candidate {
  id: string;
  group_id: string;
  name: string | null;
  content: string;
  type: string | null;
  facet: string | null;
  source_id: string | null;
  source: "text" | "message" | "json";
  source_description: string | null;
  tags: string[];
  metadata: Record<string, unknown>;
  author: string;
  human_signal: "requested" | "confirmed" | null;
  /** Who gave the human signal, or approved the draft. */
  attested_by: string | null;
  promoted_by: string | null;
  action: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  old_id: string | null;
  reason: string | null;
  links: Link[];
  valid_at: string;
  /** Of `valid_at` as it was written, if not UTC. */
  utc_offset_minutes?: number | null;
  /** The end as known at `known_at`. */
  invalid_at: string | null;
  created_at: string;
  state: "standing" | "retracted" | "corrected";
  /** By `as_of`, as known at `known_at`. */
  outdated: Outdated | null;
  previous_episodes: string[];
  /** The episodes that its extractor was shown. */
  context_episodes: string[];
  extraction: Extraction;
  similarity: number;
  relation: "duplicate" | "contradicts" | "related";
}

export interface CaptureReport {
  results: Captured[];
  /** Messages by status. */
  counts: Record<string, number>;
  /** Skipped messages by reason. */
  skipped: Record<string, number>;
}

/** How a group takes messages from conversations. */
export interface CaptureSettings {
  /** `low` keeps fewer messages, `high` more. */
  sensitivity?: "low" | "normal" | "high";
  /** Captures a principal may make in a minute; 0 turns capture off. */
  per_minute?: number;
  /** Named regular expressions for messages to skip, beside the built-in ones. */
  noise?: Record<string, string>;
}

export interface CaptureSettingsPatch {
  /** `low` keeps fewer messages, `high` more. */
  sensitivity?: "low" | "normal" | "high" | null;
  /** Captures a principal may make in a minute; 0 turns capture off. */
  per_minute?: number | null;
  /** Named regular expressions for messages to skip, beside the built-in ones. */
  noise?: Record<string, string> | null;
}

/** What became of one message. */
export interface Captured {
  status: "stored" | "draft" | "duplicate" | "conflict" | "skipped" | "kept";
  /** For a skip, why; otherwise the signal that the message carries. */
  reason: string;
  /** The noise pattern that matched. */
  pattern: string | null;
  type: string | null;
  episode_id: string | null;
  review_id: string | null;
  /** A line to show the person. */
  message: string | null;
}

export interface Change {
  at: string;
  change: "began" | "ended";
  episode: Episode | null;
  fact: Fact | null;
  /** For an end: the time rule that caused it. */
  rule: "open" | "stated" | "episode" | "change" | "single_valued" | "closed" | null;
  why: string | null;
  /** The episode that ended it. */
  cause_id: string | null;
  /** The reason that this episode's author gave. */
  reason: string | null;
}

export interface ChangedFacts {
  episode_id: string;
  /** Each as subject | predicate | object, with any dates of its own. */
  dropped: string[];
  added: string[];
  /** Nothing is written: a fact that was superseded would come back in other words. */
  left_alone: boolean;
}

export interface Changes {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  /** With `count`: how many there are, on all pages. */
  total: number | null;
  changes: Change[];
}

/** What one request covered. The store is sound if no page has a violation. */
export interface Checked {
  groups: number;
  episodes: number;
  facts: number;
  entities: number;
  violations: Violation[];
  /** Groups being deleted or restored. */
  skipped: string[];
  next_cursor: string | null;
}

export interface ClaimResult {
  status: "stored" | "superseded" | "drafted" | "skipped" | "needs_decision";
  reason: string | null;
  /** The error code, where the claim was refused. */
  code: string | null;
  episode: Episode | null;
  review: Review | null;
  candidates: Candidate[];
  retry_with: string[];
}

export interface Claimed {
  results: ClaimResult[];
  counts: Record<string, number>;
  summary: string;
  warnings: string[];
}

export interface Claims {
  source_id: string;
  /** Each is judged alone, so a bad one does not cost the others. */
  claims: Write[];
}

export interface Communities {
  as_of: string;
  known_at: string;
  warnings: string[];
  total: number;
  communities: Community[];
}

export interface Community {
  group_id: string;
  title: string;
  /** How many entities it has. */
  size: number;
  /** How many different facts join them. */
  fact_count: number;
  /** The main ones, best connected first. */
  entities: string[];
  /** The main ones. */
  facts: Fact[];
}

export type Conflict = DedupProblem | KnowledgeProblem | SupersededProblem | PlainConflict;

export interface Context {
  as_of: string;
  known_at: string;
  warnings: string[];
  /** Ready for a prompt. Empty if nothing is relevant. */
  text: string;
  items: Item[];
}

export interface ContextDecision {
  action?: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  /** With `replace`: which candidate; the first by default. */
  old_id?: string | null;
  related_to?: string | null;
  reason?: string | null;
  decision: "approve" | "reject" | "keep" | "replace" | "both";
  /** For a finding: one of its remedies. */
  remedy?: "alias" | "supersede" | "retract" | "deny" | null;
  /** For a finding: the twin, object or row id that is right. */
  keep?: string | null;
  /** From the review's `preview`: refuse if what this bears on has changed since. */
  known_at?: Time | null;
  /** With `both`: where the old value applies. */
  old_context?: string | null;
  /** With `both`: where the new value applies. */
  new_context?: string | null;
}

export interface ContextQuery {
  /** What was true then. Default: `known_at`, else now. */
  as_of?: Time | null;
  /** What the service had been told by then. */
  known_at?: Time | null;
  /** Default: every group that you may read. */
  group?: string[] | string | null;
  /** The same as `group`. */
  groups?: string[] | null;
  query: string;
  limit?: number;
  /** Episodes that have every tag given. */
  tags?: string[];
  types?: string[];
  facet?: string | null;
  /** A JSON object. Episodes whose metadata has each of its keys, with an equal value. */
  metadata?: Record<string, unknown> | null;
  denials?: boolean;
  /** The most that `text` may hold. */
  max_characters?: number;
  /** Default: 0.15, or 0.4 if `unasked`; more beside a good answer. */
  min_relevance?: number | null;
  /** False leaves out the second hop. */
  deep?: boolean;
  /** The query is a prompt to an agent. An empty one starts a session. */
  unasked?: boolean;
  /** Tags, as `repo:NAME`. What other repositories noted is left out. */
  working_in?: string[];
}

/** Raw chat, in order. */
export interface Conversation {
  group?: string;
  source_id: string;
  messages: Message[];
  tags?: string[];
  /** Only screen the messages: each is `kept` or `skipped`. */
  dry_run?: boolean;
}

export interface CypherQuery {
  /** What was true then. Default: `known_at`, else now. */
  as_of?: Time | null;
  /** What the service had been told by then. */
  known_at?: Time | null;
  /** Default: every group that you may read. */
  group?: string[] | string | null;
  /** The same as `group`. */
  groups?: string[] | null;
  /** Read-only Cypher. */
  query?: string | null;
  /** In place of `query`: the name of one in the library. */
  name?: string | null;
  parameters?: Record<string, unknown>;
  /** Include what has ended, and the SUPERSEDES edges. */
  history?: boolean;
  /** Include facts with a negative weight. */
  denials?: boolean;
}

export interface CypherResult {
  as_of: string;
  known_at: string;
  warnings: string[];
  columns: string[];
  /** The type of each column's values; `any` if they differ. */
  types: string[];
  rows: unknown[][];
  /** Whether rows were left out to keep within the limits. */
  truncated: boolean;
}

/** With `approve`, the other fields answer the dedup gate on the author's behalf. A draft that the gate holds also takes `keep`, or `replace` or `both` with the candidate as `old_id`. */
export interface Decision {
  action?: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  /** With `replace`: which candidate; the first by default. */
  old_id?: string | null;
  related_to?: string | null;
  reason?: string | null;
  decision: "approve" | "reject" | "keep" | "replace" | "both";
  /** For a finding: one of its remedies. */
  remedy?: "alias" | "supersede" | "retract" | "deny" | null;
  /** For a finding: the twin, object or row id that is right. */
  keep?: string | null;
  /** From the review's `preview`: refuse if what this bears on has changed since. */
  known_at?: Time | null;
}

export interface DecisionOn {
  action?: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  /** With `replace`: which candidate; the first by default. */
  old_id?: string | null;
  related_to?: string | null;
  reason?: string | null;
  decision: "approve" | "reject" | "keep" | "replace" | "both";
  /** For a finding: one of its remedies. */
  remedy?: "alias" | "supersede" | "retract" | "deny" | null;
  /** For a finding: the twin, object or row id that is right. */
  keep?: string | null;
  /** From the review's `preview`: refuse if what this bears on has changed since. */
  known_at?: Time | null;
  id: string;
}

export interface DecisionResult {
  id: string;
  status: "settled" | "refused";
  /** As it is now. */
  review: Review | null;
  /** The error code, where the decision was refused. */
  code: string | null;
  detail: string | null;
}

export interface Decisions {
  /** Each is taken alone, in this order. */
  decisions: DecisionOn[];
}

export interface DeclaredAlias {
  name: string;
  alias: string;
  recorded_at: string;
}

/** Send the write again, with an `action` that says how it relates to these episodes. */
export interface DedupProblem {
  type: string;
  title: string;
  status: number;
  code: "dedup_required";
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
  candidates: Candidate[];
  /** The fields to add for each action. */
  retry_with: string[];
}

export interface Doubtful {
  id: string;
  category: string;
  key: string;
  value: JsonValue;
  context: string | null;
  confidence: number;
  source: string | null;
  metadata: Record<string, unknown>;
  /** How often it was seen, the first time included. */
  reinforcement_count: number;
  /** False for what passive capture has seen only once. */
  learned: boolean;
  created_at: string;
  updated_at: string;
  episode_id: string;
  summary: string;
  reasons: ("weak" | "stale")[];
  action: string;
}

export interface DoubtfulEntries {
  as_of: string;
  known_at: string;
  warnings: string[];
  entries: Doubtful[];
}

/** Nothing is readable until a person settles `review`. */
export interface Drafted {
  status: "draft";
  episode: null;
  facts: Fact[];
  review: Review;
  /** The window that was used. */
  last_n_episodes: number;
  warnings: string[];
}

/** Nothing was written: `episode` says the same already. */
export interface Duplicate {
  status: "duplicate";
  episode: Episode;
  facts: Fact[];
  review: null;
  /** The window that was used. */
  last_n_episodes: number;
  warnings: string[];
}

export interface EndedFact {
  fact: Fact;
  at: string;
  why: string;
}

export interface Ending {
  episode: Episode;
  effect: "ended" | "facts_ended" | "corrected" | "retracted";
  /** None where it would never have held. */
  at: string | null;
  facts: EndedFact[];
}

export interface Entities {
  as_of: string;
  known_at: string;
  warnings: string[];
  entities: Neighbourhood[];
}

export interface EntitySpelling {
  name: string;
  group_id: string;
  /** 1 only where a write would treat the cue as this very name. */
  similarity: number;
  aliases: string[];
}

export interface Entries {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  entries: Entry[];
  total: number;
}

export interface Entry {
  id: string;
  category: string;
  key: string;
  value: JsonValue;
  context: string | null;
  confidence: number;
  source: string | null;
  metadata: Record<string, unknown>;
  /** How often it was seen, the first time included. */
  reinforcement_count: number;
  /** False for what passive capture has seen only once. */
  learned: boolean;
  created_at: string;
  updated_at: string;
  episode_id: string;
  summary: string;
}

export interface Episode {
  id: string;
  group_id: string;
  name: string | null;
  content: string;
  type: string | null;
  facet: string | null;
  source_id: string | null;
  source: "text" | "message" | "json";
  source_description: string | null;
  tags: string[];
  metadata: Record<string, unknown>;
  author: string;
  human_signal: "requested" | "confirmed" | null;
  /** Who gave the human signal, or approved the draft. */
  attested_by: string | null;
  promoted_by: string | null;
  action: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  old_id: string | null;
  reason: string | null;
  links: Link[];
  valid_at: string;
  /** Of `valid_at` as it was written, if not UTC. */
  utc_offset_minutes?: number | null;
  /** The end as known at `known_at`. */
  invalid_at: string | null;
  created_at: string;
  state: "standing" | "retracted" | "corrected";
  /** By `as_of`, as known at `known_at`. */
  outdated: Outdated | null;
  previous_episodes: string[];
  /** The episodes that its extractor was shown. */
  context_episodes: string[];
  extraction: Extraction;
}

export interface EpisodeChange {
  id: string;
  group_id: string;
  /** `changed`: its end or its facts moved. */
  change: "stored" | "changed" | "corrected" | "retracted" | "erased";
}

export interface Episodes {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  /** With `count`: how many there are, on all pages. */
  total: number | null;
  episodes: Episode[];
}

export interface ErasedUser {
  recorded_at: string;
  /** Their personal and scratch groups, which went whole. */
  groups: number;
  /** What they wrote in other groups. */
  episodes: number;
  /** What they submitted to other groups. */
  reviews: number;
}

export type ErrorCode = "already_settled" | "already_superseded" | "bad_request" | "busy" | "credential_in_text" | "dedup_required" | "disk_full" | "forbidden" | "idempotency_mismatch" | "internal" | "interrupted" | "invalid" | "invalid_export" | "invalid_interval" | "invalid_query" | "invalid_rule" | "knowledge_conflict" | "method_not_allowed" | "not_empty" | "not_found" | "out_of_order" | "over_limit" | "query_failed" | "query_timeout" | "rate_limited" | "retracted" | "review_changed" | "schema_violation" | "taken" | "truncated_export" | "unauthenticated" | "unavailable";

export interface Event {
  recorded_at: string;
  /** Null for an event of the whole service. */
  group_id: string | null;
  /** The principal who did it. */
  actor: string;
  event: string;
  /** The id of the key, group, review or episode. */
  subject: string;
  details: Record<string, unknown>;
}

export interface Exported {
  id: string;
  category: string;
  key: string;
  value: JsonValue;
  context: string | null;
  confidence: number;
  source: string | null;
  metadata: Record<string, unknown>;
  /** How often it was seen, the first time included. */
  reinforcement_count: number;
  /** False for what passive capture has seen only once. */
  learned: boolean;
  created_at: string;
  updated_at: string;
  episode_id: string;
  summary: string;
  /** When another value replaced it. */
  invalid_at: string | null;
  seen_at: string[];
}

export interface Extraction {
  method: "given" | "local" | "llm";
  status: "pending" | "done" | "failed";
  /** Why it failed. */
  cause?: string | null;
  /** What a job dropped, and why. */
  warnings?: string[];
}

export interface Fact {
  id: string;
  group_id: string;
  subject: string;
  predicate: string;
  object: string;
  subject_type: string | null;
  object_type: string | null;
  /** Tells an entity from its namesakes. */
  subject_key?: string | null;
  /** Tells an entity from its namesakes. */
  object_key?: string | null;
  fact: string;
  weight: number;
  valid_at: string;
  /** The end as known at `known_at`. */
  invalid_at: string | null;
  created_at: string;
  episode_id: string;
  source_id: string | null;
}

export interface Facts {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  /** With `count`: how many there are, on all pages. */
  total: number | null;
  facts: Fact[];
  /** With `count`: how many have each. */
  predicates: Record<string, number> | null;
}

/** The event `change`: all that was committed at one record time. */
export interface FeedChange {
  recorded_at: string;
  episodes: EpisodeChange[];
  reviews: ReviewChange[];
  /** Groups in which more changed than is listed. Read them again. */
  incomplete: string[];
}

/** The event `scope`. It comes first, and again when a group comes, goes, or has its settings changed. */
export interface FeedScope {
  /** What follows was recorded later than this. */
  after: string;
  groups: string[];
}

export interface Finding {
  check: "merge" | "contradiction" | "staleness";
  kind: "twins" | "rivals" | "dispute" | "stale";
  /** Changes when the evidence does. */
  fingerprint: string;
  /** Ranks the findings of one check, highest first. */
  score: number;
  summary: string;
  /** The twins, the one to keep first; otherwise the subject. */
  names: string[];
  predicate: string | null;
  /** The evidence, oldest first. A remedy touches no other facts. */
  rows: Fact[];
  /** For a stale fact, the newest facts about its subject. */
  context: Fact[];
  /** Approving applies the first, unless it names another. */
  remedies: Remedy[];
  verdict: Verdict | null;
  /** The pending review that holds this finding. */
  review_id: string | null;
}

export interface Findings {
  /** Every finding of this check that is not dismissed. */
  total: number;
  dismissed: number;
  candidates: Finding[];
}

export interface Forgotten {
  forgotten: number;
}

/** What held before an item. */
export interface Former {
  text: string;
  until: string;
  episode_id: string;
}

export interface Found {
  as_of: string;
  known_at: string;
  warnings: string[];
  episodes: FoundEpisode[];
  facts: FoundFact[];
}

export interface FoundEpisode {
  id: string;
  group_id: string;
  name: string | null;
  content: string;
  type: string | null;
  facet: string | null;
  source_id: string | null;
  source: "text" | "message" | "json";
  source_description: string | null;
  tags: string[];
  metadata: Record<string, unknown>;
  author: string;
  human_signal: "requested" | "confirmed" | null;
  /** Who gave the human signal, or approved the draft. */
  attested_by: string | null;
  promoted_by: string | null;
  action: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  old_id: string | null;
  reason: string | null;
  links: Link[];
  valid_at: string;
  /** Of `valid_at` as it was written, if not UTC. */
  utc_offset_minutes?: number | null;
  /** The end as known at `known_at`. */
  invalid_at: string | null;
  created_at: string;
  state: "standing" | "retracted" | "corrected";
  /** By `as_of`, as known at `known_at`. */
  outdated: Outdated | null;
  previous_episodes: string[];
  /** The episodes that its extractor was shown. */
  context_episodes: string[];
  extraction: Extraction;
  passage: Passage;
  /** If a hop reached it. */
  via?: Hop | null;
  /** From 0 to 1: how well its words and meaning match. Only if `scores` was asked for. */
  score?: number | null;
}

/** Facts with the same three parts, folded into the newest, with their weights summed. */
export interface FoundFact {
  id: string;
  group_id: string;
  subject: string;
  predicate: string;
  object: string;
  subject_type: string | null;
  object_type: string | null;
  /** Tells an entity from its namesakes. */
  subject_key?: string | null;
  /** Tells an entity from its namesakes. */
  object_key?: string | null;
  fact: string;
  weight: number;
  valid_at: string;
  /** The end as known at `known_at`. */
  invalid_at: string | null;
  created_at: string;
  episode_id: string;
  source_id: string | null;
  /** The newest 100 episodes that state it. */
  episodes: string[];
}

export interface FullReview {
  id: string;
  group_id: string;
  kind: "draft" | "conflict" | "finding";
  status: "pending" | "settled" | "outdated";
  author: string;
  created_at: string;
  /** Why it waits. */
  reason: string;
  /** The proposed text, or a line about what is proposed. */
  summary: string | null;
  source_id: string | null;
  /** The bodies that wait: the first 100, or all in a FullReview. */
  writes: Write[];
  writes_total: number;
  /** For a conflict, the other side as it stands now. */
  candidates: Candidate[];
  /** The first 20 episodes that approving would end, correct or retract: as of its filing, or in a FullReview as of now. */
  displaces: Episode[];
  displaces_total: number;
  /** For a pending finding, its rows and remedies. */
  finding: Finding | null;
  choices: ("approve" | "reject" | "keep" | "replace" | "both")[];
  /** What you may send. An author withdraws with `reject`. */
  your_choices: ("approve" | "reject" | "keep" | "replace" | "both")[];
  next_step: string | null;
  decision: "approve" | "reject" | "keep" | "replace" | "both" | null;
  decided_by: string | null;
  decided_at: string | null;
  episode_ids: string[];
  /** For a pending draft or conflict. */
  preview: Preview | null;
}

export interface GroupList {
  groups: GroupResource[];
  next_cursor: string | null;
}

/** A reply can be edited and sent back: the fields that the service sets are then ignored. */
export interface GroupResource {
  alias?: string | null;
  display_name?: string | null;
  instructions?: string | "" | null;
  access?: AccessRules;
  /** Types stored with no human signal, or `*`. */
  auto_write?: string[] | null;
  single_valued?: string[];
  /** When set, the only predicates accepted. */
  predicates?: string[] | null;
  dedup?: Thresholds;
  capture?: CaptureSettings;
  group_id?: string | null;
  kind?: "shared" | "personal" | "scratch" | null;
  owner?: string | null;
  recorded_at?: string | null;
  /** What the caller may do here. */
  actions?: ("read" | "write" | "attest" | "review" | "admin")[] | null;
}

export interface GroupResourcePatch {
  alias?: string | null;
  display_name?: string | null;
  instructions?: string | "" | null;
  access?: AccessRulesPatch | null;
  /** Types stored with no human signal, or `*`. */
  auto_write?: string[] | null;
  single_valued?: string[] | null;
  /** When set, the only predicates accepted. */
  predicates?: string[] | null;
  dedup?: ThresholdsPatch | null;
  capture?: CaptureSettingsPatch | null;
  group_id?: string | null;
  kind?: "shared" | "personal" | "scratch" | null;
  owner?: string | null;
  recorded_at?: string | null;
  /** What the caller may do here. */
  actions?: ("read" | "write" | "attest" | "review" | "admin")[] | null;
}

export interface GroupStatus {
  group_id: string;
  kind: "shared" | "personal" | "scratch";
  actions: ("read" | "write" | "attest" | "review" | "admin")[];
  /** Standing episodes, ended or not. */
  episodes: number;
  facts: number;
}

export interface GroupVocabulary {
  /** Those of the names that the group has, as it spells them. */
  names: string[];
  /** From each alias to the name that it stands for. */
  aliases: Record<string, string>;
  predicates: string[] | null;
  single_valued: string[];
}

export interface Health {
  status: "alive" | "ready";
}

export interface History {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  episodes: Episode[];
  supersedes: Supersede[];
}

/** How a deep search came from one episode to another. */
export interface Hop {
  /** The entity, or the name, that the two share. */
  through: string;
  /** The episode that it came from. */
  episode_id: string;
}

/** Some lines were refused. `code` is the first one's, and the counts are of what was stored. */
export interface ImportProblem {
  stored: number;
  drafts: number;
  unchanged: number;
  retracted: number;
  /** The first 1,000 reviews that hold drafts. */
  reviews: string[];
  /** The first 1,000. */
  warnings: LineWarning[];
  /** In a dry run, the first 1,000 that would be stored or held. */
  new_lines?: number[];
  type: string;
  title: string;
  status: number;
  code: ErrorCode;
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
  /** The first 100. */
  errors: LineError[];
}

export interface Imported {
  stored: number;
  drafts: number;
  unchanged: number;
  retracted: number;
  /** The first 1,000 reviews that hold drafts. */
  reviews: string[];
  /** The first 1,000. */
  warnings: LineWarning[];
  /** In a dry run, the first 1,000 that would be stored or held. */
  new_lines?: number[];
}

export interface IssuedKey {
  id: string;
  principal: string;
  attributes: Record<string, unknown>;
  admin: boolean;
  attest: boolean;
  delegate: boolean;
  created_at: string;
  /** Shown this once. */
  key: string;
}

export interface Item {
  kind: "passage" | "fact" | "knowledge";
  /** A fact's or a knowledge entry's own id, or else the episode's. */
  id: string;
  episode_id: string;
  group_id: string;
  title: string | null;
  /** The headings above a passage, but for its note's title. */
  section: string | null;
  source_id: string | null;
  author: string | null;
  /** Whether a person asked for it or confirmed it. */
  attested: boolean;
  valid_at: string;
  text: string;
  /** A passage is its episode's `content[start:end]`. */
  start: number | null;
  end: number | null;
  /** From 0 to 1. */
  relevance: number;
  /** If a hop reached it. */
  via: Hop | null;
  /** Whom it means, as `name [key]`, where other items mean another by that name. */
  namesakes?: string[];
  /** The time that the question names, if it held then. */
  held_at: string | null;
  /** Whether it began after the time that the question names. */
  noted_later: boolean;
  /** When it stopped being true, if it has. */
  outdated_at: string | null;
  former: Former | null;
  superseded_in_part?: Amendment[];
  /** What contradicts it, and waits for review. */
  dispute: string | null;
}

export interface Job {
  episode_id: string;
  group_id: string;
  status: "pending" | "failed";
  attempts: number;
  /** Why the last attempt failed. */
  cause: string | null;
  created_at: string;
}

export interface Jobs {
  jobs: Job[];
  next_cursor: string | null;
}

export type JsonValue = unknown;

export interface Key {
  id: string;
  principal: string;
  attributes: Record<string, unknown>;
  admin: boolean;
  attest: boolean;
  delegate: boolean;
  created_at: string;
}

export interface KeyList {
  keys: Key[];
  next_cursor: string | null;
}

export interface KnowledgeExport {
  as_of: string;
  known_at: string;
  warnings: string[];
  entries: Exported[];
}

/** The key has another value, and `review` waits for the person's choice. */
export interface KnowledgeProblem {
  type: string;
  title: string;
  status: number;
  code: "knowledge_conflict";
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
  /** A line to show the person. */
  message: string;
  review: Review;
  entries: Entry[];
}

export interface Learned {
  id: string;
  category: string;
  key: string;
  value: JsonValue;
  context: string | null;
  confidence: number;
  source: string | null;
  metadata: Record<string, unknown>;
  /** How often it was seen, the first time included. */
  reinforcement_count: number;
  /** False for what passive capture has seen only once. */
  learned: boolean;
  created_at: string;
  updated_at: string;
  episode_id: string;
  summary: string;
  status: "learned" | "reinforced" | "observed";
  /** A line to show the person. */
  message: string | null;
}

/** What a caller posts. */
export interface Lesson {
  category: string;
  key: string;
  value: JsonValue;
  /** From 0 to 1. Default: by source, else by category. */
  confidence?: number | null;
  /** explicit, observed, inferred, or a name of your own. */
  source?: string | null;
  /** Where this value applies, if a key has several. */
  context?: string | null;
  metadata?: Record<string, unknown> | null;
  /** When it was said. Default: now. */
  valid_at?: Time | null;
}

export interface Library {
  queries: LibraryQuery[];
}

export interface LibraryQuery {
  name: string;
  description: string;
  parameters: QueryParameter[];
  query: string;
}

export interface LineError {
  code: ErrorCode;
  detail: string;
  line: number;
  source_id: string | null;
  /** With `already_superseded`: the episode or fact to name instead. */
  current_id?: string | null;
}

export interface LineWarning {
  line: number;
  detail: string;
}

export interface Link {
  to: string;
  name: string;
}

/** Counts its standing episodes, whether or not they have ended. */
export interface ListedSource {
  source_id: string;
  episodes: number;
  facts: number;
  first_valid_at: string;
  last_valid_at: string;
  /** When the newest of them was recorded. */
  updated_at: string;
  tags: string[];
  authors: string[];
}

export interface Message {
  role: string;
  /** Text, or a list of content blocks, of which only the `text` ones count. */
  content: string | Record<string, unknown>[] | null;
  timestamp?: Time | null;
}

export interface NameList {
  names: string[];
}

export interface Neighbour {
  id: string;
  name: string;
  /** Tells an entity from its namesakes. */
  key?: string | null;
  type: string | null;
  distance: number;
}

export interface Neighbourhood {
  id: string;
  group_id: string;
  name: string;
  /** Tells an entity from its namesakes. */
  key?: string | null;
  type: string | null;
  /** Its newest facts, in words. */
  description: string;
  neighbours: Neighbour[];
  facts: Fact[];
  truncated: boolean;
}

export interface NewAlias {
  /** Needed to end what a person attested. */
  human_signal?: "requested" | "confirmed" | null;
  name: string;
  alias: string;
}

export interface NewKey {
  principal: string;
  /** What groups' rules can ask about. */
  attributes?: Record<string, unknown>;
  admin?: boolean;
  attest?: boolean;
  /** May act as its end users, with the `Graphsvc-User` header. */
  delegate?: boolean;
}

/** What to remember: a write that gives no answer to the dedup gate. */
export interface Note {
  content: string;
  name?: string | null;
  type?: string | null;
  human_signal?: "requested" | "confirmed" | null;
  facet?: string | null;
  source_id?: string | null;
  /** What kind of text `content` is. */
  source?: "text" | "message" | "json";
  source_description?: string | null;
  valid_at?: Time | null;
  tags?: string[];
  metadata?: Record<string, unknown>;
  facts?: Statement[] | null;
  previous_episodes?: string[];
  last_n_episodes?: number | null;
  links?: Link[];
}

export interface Obstacle {
  code: string;
  detail: string;
}

export interface OneEpisode {
  id: string;
  group_id: string;
  name: string | null;
  content: string;
  type: string | null;
  facet: string | null;
  source_id: string | null;
  source: "text" | "message" | "json";
  source_description: string | null;
  tags: string[];
  metadata: Record<string, unknown>;
  author: string;
  human_signal: "requested" | "confirmed" | null;
  /** Who gave the human signal, or approved the draft. */
  attested_by: string | null;
  promoted_by: string | null;
  action: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  old_id: string | null;
  reason: string | null;
  links: Link[];
  valid_at: string;
  /** Of `valid_at` as it was written, if not UTC. */
  utc_offset_minutes?: number | null;
  /** The end as known at `known_at`. */
  invalid_at: string | null;
  created_at: string;
  state: "standing" | "retracted" | "corrected";
  /** By `as_of`, as known at `known_at`. */
  outdated: Outdated | null;
  previous_episodes: string[];
  /** The episodes that its extractor was shown. */
  context_episodes: string[];
  extraction: Extraction;
  as_of: string;
  known_at: string;
  warnings: string[];
  facts: Fact[];
}

/** Other episodes have ended some of an episode's facts, though it stands itself. */
export interface Outdated {
  /** When the first of them ended. */
  at: string;
  /** The episode that ended it. */
  by: string;
  /** The ids of those that have ended. */
  facts: string[];
}

export interface Overview {
  as_of: string;
  known_at: string;
  warnings: string[];
  total: number;
  communities: Community[];
  /** Counts of episodes in the destination, as for an import. */
  written: Imported;
}

export interface OverviewRequest {
  /** What was true then. Default: `known_at`, else now. */
  as_of?: Time | null;
  /** What the service had been told by then. */
  known_at?: Time | null;
  /** Default: every group that you may read. */
  group?: string[] | string | null;
  /** The same as `group`. */
  groups?: string[] | null;
  /** The most communities for each group, largest first. */
  limit?: number;
  /** One graph and one seed always give one answer. */
  seed?: number;
  /** A higher value gives smaller communities. */
  resolution?: number;
  /** The group that stores the overview. Its readers will see these facts. */
  into: string;
  human_signal?: "requested" | "confirmed" | null;
  /** Count what would change, and write nothing. */
  dry_run?: boolean;
}

/** The part of an episode that matches best: `content[start:end]`, counted in Unicode code points. */
export interface Passage {
  text: string;
  start: number;
  end: number;
  /** The heading that the note opens with, if it is not in `text`. */
  title: string | null;
}

export interface Path {
  group_id: string;
  entities: string[];
  facts: Fact[];
}

export interface Paths {
  as_of: string;
  known_at: string;
  warnings: string[];
  paths: Path[];
}

export interface PlainConflict {
  type: string;
  title: string;
  status: number;
  code: "taken" | "retracted" | "already_settled" | "review_changed" | "not_empty" | "interrupted";
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
}

/** All that one decision would do now. */
export interface Preview {
  /** Send it with the decision, to be refused if this is out of date. */
  known_at: string;
  decision: "approve" | "reject" | "keep" | "replace" | "both";
  /** What the decision comes to, for one episode. */
  action: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  /** Those that would work, by candidate id. */
  actions: Record<string, ("supersede" | "precede" | "update" | "complement" | "force-new" | "review")[]>;
  /** Why the decision would be refused. */
  refusal: Obstacle | null;
  adds: Addition[];
  /** How many of the writes are stored already. */
  unchanged: number;
  ends: Ending[];
  warnings: string[];
}

export interface Problem {
  type: string;
  title: string;
  status: number;
  code: ErrorCode;
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
}

export interface Promoted {
  into: string;
  dry_run: boolean;
  sources: PromotedSource[];
  /** Null if it was not asked for, or failed, and in a dry run. */
  audit: Audit | null;
  warnings: string[];
}

export interface PromotedSource {
  source_id: string;
  status: "stored" | "unchanged" | "draft";
  /** How many the source holds. */
  episodes: number;
  facts: number;
  /** Episodes that were added or corrected, or that wait to be. */
  stored: number;
  unchanged: number;
  retracted: number;
  /** The review in which the whole source waits. */
  review_id: string | null;
  /** Why it waits. */
  reason: string | null;
}

export interface Promotion {
  /** The group that receives the copies. It must exist. */
  into: string;
  /** The source ids to copy, each whole. */
  sources: string[];
  /** Audit the destination afterwards. */
  audit?: boolean;
  human_signal?: "requested" | "confirmed" | null;
}

export interface QueryParameter {
  name: string;
  description: string;
  required: boolean;
  default: unknown;
}

/** Counts episodes. All are zero where only ends or facts changed, as through an alias. */
export interface RecordTime {
  at: string;
  stored: number;
  corrected: number;
  retracted: number;
}

export interface RecordTimes {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  record_times: RecordTime[];
  total: number;
}

export interface Recorded {
  recorded_at: string;
}

/** One page of the group's standing episodes. */
export interface Reextracted {
  /** How many this page covered, however they got their facts. */
  episodes: number;
  /** How many the group has. */
  total: number;
  changed: ChangedFacts[];
  next_cursor: string | null;
}

export interface Reextraction {
  limit?: number;
  cursor?: string | null;
  /** Say what would change, and write nothing. */
  dry_run?: boolean;
}

export interface Remedy {
  name: "alias" | "supersede" | "retract" | "deny";
  /** What approving with this remedy writes. */
  effect: string;
}

/** What became of a note. After `conflict` or `draft` nothing is readable until `review` is settled. */
export interface Remembered {
  status: "stored" | "superseded" | "duplicate" | "conflict" | "draft";
  episode: Episode | null;
  facts: Fact[];
  review: Review | null;
  /** The window that was used. */
  last_n_episodes: number;
  warnings: string[];
  /** The episode that this ended, or ended a fact of. */
  superseded: Episode | null;
}

export interface Resolved {
  as_of: string;
  known_at: string;
  warnings: string[];
  entities: EntitySpelling[];
  predicates: Spelling[];
}

export interface Restored {
  group_id: string;
  /** The record time at which the export was read. */
  known_at: string;
  /** How many lines of each record were restored. */
  counts: Record<string, number>;
  /** False where this server already had some of the file's ids. */
  ids_kept: boolean;
  warnings: string[];
}

export interface RestoredUser {
  id: string;
  groups: Restored[];
  warnings: string[];
}

export interface RetractedSource {
  recorded_at: string;
  retracted: number;
}

export interface Retried {
  retried: number;
}

export interface Retry {
  /** Default: every failed job in the group. */
  episode_ids?: string[] | null;
}

export interface Review {
  id: string;
  group_id: string;
  kind: "draft" | "conflict" | "finding";
  status: "pending" | "settled" | "outdated";
  author: string;
  created_at: string;
  /** Why it waits. */
  reason: string;
  /** The proposed text, or a line about what is proposed. */
  summary: string | null;
  source_id: string | null;
  /** The bodies that wait: the first 100, or all in a FullReview. */
  writes: Write[];
  writes_total: number;
  /** For a conflict, the other side as it stands now. */
  candidates: Candidate[];
  /** The first 20 episodes that approving would end, correct or retract: as of its filing, or in a FullReview as of now. */
  displaces: Episode[];
  displaces_total: number;
  /** For a pending finding, its rows and remedies. */
  finding: Finding | null;
  choices: ("approve" | "reject" | "keep" | "replace" | "both")[];
  /** What you may send. An author withdraws with `reject`. */
  your_choices: ("approve" | "reject" | "keep" | "replace" | "both")[];
  next_step: string | null;
  decision: "approve" | "reject" | "keep" | "replace" | "both" | null;
  decided_by: string | null;
  decided_at: string | null;
  episode_ids: string[];
}

export interface ReviewChange {
  id: string;
  group_id: string;
  kind: "draft" | "conflict" | "finding";
  author: string;
  /** What it became at this record time. */
  status: "pending" | "settled" | "outdated";
  decision: "approve" | "reject" | "keep" | "replace" | "both" | null;
  decided_by: string | null;
}

export interface Reviews {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  reviews: Review[];
  /** On all pages. */
  total: number;
}

export interface SearchQuery {
  /** What was true then. Default: `known_at`, else now. */
  as_of?: Time | null;
  /** What the service had been told by then. */
  known_at?: Time | null;
  /** Default: every group that you may read. */
  group?: string[] | string | null;
  /** The same as `group`. */
  groups?: string[] | null;
  query: string;
  limit?: number;
  /** Episodes that have every tag given. */
  tags?: string[];
  types?: string[];
  facet?: string | null;
  /** A JSON object. Episodes whose metadata has each of its keys, with an equal value. */
  metadata?: Record<string, unknown> | null;
  denials?: boolean;
  /** Also hop through entities and names, and rerank the episodes. */
  deep?: boolean;
  /** Give each episode its `score`. */
  scores?: boolean;
}

export interface Settled {
  review: Review;
  /** What was stored, where that is one episode. */
  episode: Episode | null;
  facts: Fact[];
}

export interface SettledMany {
  results: DecisionResult[];
  settled: number;
  refused: number;
}

export interface Sources {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  sources: ListedSource[];
}

export interface Spelling {
  name: string;
  group_id: string;
  /** 1 only where a write would treat the cue as this very name. */
  similarity: number;
}

/** A fact before it is stored, given by the author or found by an extractor. */
export interface Statement {
  subject: string;
  predicate: string;
  object: string;
  valid_at?: Time | null;
  invalid_at?: Time | null;
  /** A negative weight is a denial. */
  weight?: number;
  /** The fact in words; made from its parts if omitted. */
  fact?: string | null;
  subject_type?: string | null;
  object_type?: string | null;
  /** Tells namesakes apart, as an employee id does. */
  subject_key?: string | null;
  object_key?: string | null;
}

export interface Status {
  version: string;
  principal: string;
  admin: boolean;
  attributes: Record<string, unknown>;
  extractor: string;
  groups: GroupStatus[];
  problems: string[];
  /** Over those of your groups that are not finished. */
  upgrade: Upgrade | null;
}

export interface Stored {
  status: "stored";
  episode: Episode;
  facts: Fact[];
  review: null;
  /** The window that was used. */
  last_n_episodes: number;
  warnings: string[];
}

export interface Supersede {
  new_id: string;
  old_id: string;
  kind: "change" | "correction" | "implied";
  reason: string | null;
  /** The facts that end, where the old episode itself does not. */
  facts: string[] | null;
  valid_at: string;
  created_at: string;
  /** When a later write moved this end. */
  expired_at: string | null;
}

export interface SupersededProblem {
  type: string;
  title: string;
  status: number;
  code: "already_superseded";
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
  /** The episode or fact to name instead. */
  current_id: string;
}

/** Each is a cosine that the two texts must exceed, so 1 turns that test off. */
export interface Thresholds {
  /** Above this, similar meaning alone holds a write. */
  similar?: number;
  /** Above this, one ordinary word swapped contradicts. */
  changed_word?: number;
  /** Above this, another number or name, an opposite or a denial contradicts. */
  changed_value?: number;
}

export interface ThresholdsPatch {
  /** Above this, similar meaning alone holds a write. */
  similar?: number | null;
  /** Above this, one ordinary word swapped contradicts. */
  changed_word?: number | null;
  /** Above this, another number or name, an opposite or a denial contradicts. */
  changed_value?: number | null;
}

export interface Timeline {
  as_of: string;
  known_at: string;
  warnings: string[];
  next_cursor: string | null;
  /** The entity's spellings on this page. */
  names: string[];
  entries: TimelineEntry[];
  total: number;
}

export interface TimelineEntry {
  fact: Fact | null;
  episode: Episode | null;
  /** At `as_of`. */
  state: "holds" | "ended" | "future" | "corrected" | "retracted";
  /** The record time of its correction or retraction. */
  withdrawn_at: string | null;
  /** The time rule that gives it its end. */
  rule: "open" | "stated" | "episode" | "change" | "single_valued" | "closed" | null;
  why: string | null;
  /** The episode that ends or corrected it. */
  cause_id: string | null;
}

export interface Trail {
  events: Event[];
  next_cursor: string | null;
}

export interface UnknownSources {
  type: string;
  title: string;
  status: number;
  code: ErrorCode;
  detail: string;
  /** What may help. `detail` ends with its route. */
  see?: "list_groups" | "list_keys" | "list_reviews" | "list_conflicts" | "list_knowledge" | "settle_review" | "search" | null;
  /** With `see`: `detail` without the route. */
  cause?: string | null;
  /** The line at fault, in a file, a source or a query. */
  line?: number | null;
  /** In a query. */
  column?: number | null;
  /** The source that stopped a promotion. */
  source_id?: string | null;
  /** With `already_settled`: who settled the review. */
  decided_by?: string | null;
  /** Those that the group does not have. */
  sources: string[];
}

/** Episodes of an earlier release are being given their passages. Search works meanwhile. */
export interface Upgrade {
  done: number;
  episodes: number;
}

export interface User {
  id: string;
  /** What rules see as `principal.id`, and reads show as `author`. */
  principal: string;
}

export interface UserList {
  users: User[];
  next_cursor: string | null;
}

/** A model's opinion. It settles nothing. */
export interface Verdict {
  decision: "approve" | "reject" | "unsure";
  reason: string;
}

export interface Violation {
  invariant: "isolation" | "ends" | "history" | "wholeness" | "counters";
  /** As it is stored, so a personal group's is a hash. */
  group_id: string;
  record: "group" | "episode" | "fact" | "entity";
  id: string;
  detail: string;
}

export interface Withdrawn {
  recorded_at: string;
  /** The ids of the episodes that are gone. */
  erased: string[];
  /** After an erasure, the versions that its history still holds. */
  remaining: string[];
  warnings: string[];
}

/** One episode to store: `content`, `facts`, or both. */
export interface Write {
  action?: "supersede" | "precede" | "update" | "complement" | "force-new" | "review" | null;
  /** The episode that the action names; for `supersede`, it may be one fact. */
  old_id?: string | null;
  related_to?: string | null;
  reason?: string | null;
  content?: string | null;
  name?: string | null;
  type?: string | null;
  human_signal?: "requested" | "confirmed" | null;
  facet?: string | null;
  source_id?: string | null;
  /** What kind of text `content` is. */
  source?: "text" | "message" | "json";
  source_description?: string | null;
  valid_at?: Time | null;
  tags?: string[];
  metadata?: Record<string, unknown>;
  facts?: Statement[] | null;
  previous_episodes?: string[];
  last_n_episodes?: number | null;
  links?: Link[];
  /** Stands in for `old_id`: that source's episode. */
  old_source_id?: string | null;
  /** Picks one episode of `old_source_id` by its name. */
  old_name?: string | null;
  /** Ids of sources. Each goes on holding, is linked, and gets a review. */
  supersedes_in_part?: string[];
}

export type Written = Stored | Duplicate | Drafted;

export interface Queries {
  audit_group: {
    /** JSON Lines: `progress` records, then the `result`. */
    progress?: boolean;
  };
  check_store: {
    /** Default: the whole store. */
    group?: string[];
    cursor?: string | null;
  };
  erase_user: {
    /** The id, as it is sent in `Graphsvc-User`. */
    user: string;
  };
  export_knowledge: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
  };
  export_user: {
    /** The id, as it is sent in `Graphsvc-User`. */
    user: string;
  };
  find_communities: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    /** The most communities for each group, largest first. */
    limit?: number;
    /** One graph and one seed always give one answer. */
    seed?: number;
    /** A higher value gives smaller communities. */
    resolution?: number;
  };
  follow_feed: {
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    /** A record time: an event's id, or a read's `known_at`. Default: the present. */
    after?: Time | null;
    /** If false, the stream ends once it has caught up. */
    follow?: boolean;
  };
  get_entities: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    name: string;
    /** Picks one of several namesakes. */
    key?: string | null;
    depth?: number;
    /** The most facts in each neighbourhood. */
    limit?: number;
    denials?: boolean;
  };
  get_entry: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
  };
  get_episode: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
  };
  get_history: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
  };
  get_paths: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    from: string;
    to: string;
    from_key?: string | null;
    to_key?: string | null;
    /** The most facts in a path. */
    depth?: number;
    limit?: number;
    denials?: boolean;
  };
  get_review: {
    /** The one to preview. Default: `approve`, or for a conflict `replace`. */
    decision?: "approve" | "replace" | "both" | null;
    action?: "supersede" | "precede" | "update" | null;
    /** Which candidate; the first by default. */
    old_id?: string | null;
  };
  get_timeline: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
    /** For its facts, denials included. */
    entity?: string | null;
    /** For its episodes. */
    facet?: string | null;
  };
  import_lines: {
    human_signal?: "requested" | "confirmed" | null;
    /** Count what would change, and write nothing. */
    dry_run?: boolean;
    /** With the `llm` extractor, wait up to five minutes for the facts. */
    wait?: boolean;
  };
  knowledge_to_review: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
  };
  list_aliases: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    limit?: number;
    cursor?: string | null;
  };
  list_changes: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
    /** Selects by start, whether or not the item has ended. */
    since?: Time | null;
    /** The first instant that does not count. */
    until?: Time | null;
    /** Also say how long the whole list is, in `total`. */
    count?: boolean;
  };
  list_episodes: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
    /** Selects by start, whether or not the item has ended. */
    since?: Time | null;
    /** The first instant that does not count. */
    until?: Time | null;
    /** Also say how long the whole list is, in `total`. */
    count?: boolean;
    facet?: string | null;
    source_id?: string | null;
    /** Episodes that have every tag given. */
    tag?: string[];
    type?: string | null;
    /** A JSON object. Episodes whose metadata has each of its keys, with an equal value. */
    metadata?: Record<string, unknown> | null;
  };
  list_facts: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
    /** Selects by start, whether or not the item has ended. */
    since?: Time | null;
    /** The first instant that does not count. */
    until?: Time | null;
    /** Also say how long the whole list is, in `total`. */
    count?: boolean;
    subject?: string | null;
    predicate?: string | null;
    object?: string | null;
    /** The subject or the object. */
    entity?: string | null;
    subject_key?: string | null;
    object_key?: string | null;
    source_id?: string | null;
    denials?: boolean;
  };
  list_groups: {
    /** Default: all. */
    limit?: number | null;
    cursor?: string | null;
  };
  list_jobs: {
    limit?: number;
    cursor?: string | null;
    /** Default: every group that you may read. */
    group?: string[] | null;
    status?: "pending" | "failed" | null;
  };
  list_keys: {
    /** Default: all. */
    limit?: number | null;
    cursor?: string | null;
  };
  list_knowledge: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    limit?: number;
    cursor?: string | null;
    category?: string;
    /** Words that the key, value or context must hold. */
    search?: string;
    sort?: string;
    /** Also list what was seen only once, and is not yet learned. */
    observed?: boolean;
  };
  list_record_times: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
  };
  list_reviews: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    limit?: number;
    cursor?: string | null;
    kind?: "draft" | "conflict" | "finding" | null;
    status?: "pending" | "settled" | "outdated";
  };
  list_sources: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Sources with an episode that has them all. */
    tag?: string[];
    /** Sources whose id starts with this. */
    prefix?: string | null;
    limit?: number;
    cursor?: string | null;
  };
  list_users: {
    limit?: number;
    cursor?: string | null;
  };
  promote: {
    dry_run?: boolean;
  };
  read_trail: {
    limit?: number;
    cursor?: string | null;
    /** Default: each group in which you hold `admin`; for a service admin, keys too. */
    group?: string[] | null;
  };
  remember: {
    /** With the `llm` extractor, wait up to five minutes for the facts. */
    wait?: boolean;
  };
  remove_alias: {
    /** Needed to end what a person attested. */
    human_signal?: "requested" | "confirmed" | null;
    alias?: string | null;
    name?: string | null;
  };
  resolve: {
    /** What was true then. Default: `known_at`, else now. */
    as_of?: Time | null;
    /** What the service had been told by then. */
    known_at?: Time | null;
    /** Default: every group that you may read. */
    group?: string[] | string | null;
    /** The same as `group`. */
    groups?: string[] | null;
    /** A name or a relation, as you would write it. */
    cue: string;
    /** The most entities, and the most predicates. */
    limit?: number;
  };
  retract_episode: {
    /** Needed to end what a person attested. */
    human_signal?: "requested" | "confirmed" | null;
    /** Remove it from every answer, at every `known_at`. */
    erase?: boolean;
    /** Erase this one, also its `corrections` before and after, or `all` its history. */
    versions?: "one" | "corrections" | "all";
  };
  retract_source: {
    /** Needed to end what a person attested. */
    human_signal?: "requested" | "confirmed" | null;
    source_id: string;
  };
  write_episode: {
    /** With the `llm` extractor, wait up to five minutes for the facts. */
    wait?: boolean;
  };
}
