import type { AppEvent, Topic } from '#shared/api/index';

const frameMs = 16;
/** Every view of a topic reads itself again when it changes, and these change with each frame or agent. */
const busyTopics: Topic[] = ['traffic', 'agents', 'scan'];
const busyTopicMs = 250;

/** Passes events on in batches, at most one a frame. */
export class EventQueue {
  private readonly listeners = new Set<(events: AppEvent[]) => void>();
  private events: AppEvent[] = [];
  private readonly topics = new Set<Topic>();
  private readonly lastSent = new Map<Topic, number>();
  private timer: NodeJS.Timeout | undefined;

  subscribe(listener: (events: AppEvent[]) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  readonly emit = (event: AppEvent): void => {
    if (event.type === 'changed') this.topics.add(event.topic);
    else this.events.push(event);
    this.schedule();
  };

  /** Drops what is waiting, when it speaks of a workspace that is no longer open. */
  clear(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.events = [];
    this.topics.clear();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.flush(), frameMs);
  }

  private flush(): void {
    const { events } = this;
    const now = performance.now();
    this.timer = undefined;
    this.events = [];
    for (const topic of this.topics) {
      if (busyTopics.includes(topic) && now - (this.lastSent.get(topic) ?? -busyTopicMs) < busyTopicMs)
        continue;
      events.push({ type: 'changed', topic });
      this.lastSent.set(topic, now);
      this.topics.delete(topic);
    }
    if (this.topics.size > 0) this.schedule();
    if (events.length > 0) for (const listener of this.listeners) listener(events);
  }
}
