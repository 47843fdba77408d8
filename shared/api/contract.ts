import { z } from 'zod';
import { bindings, type Endpoint, versions } from '../a2a/protocol';

/** One call. The schema gives the input's type and checks it in main; the output comes from main itself. */
export interface Call<Schema extends z.ZodType, Output> {
  input: Schema;
  /** Never set: it carries the type. */
  output?: () => Output;
}

/** `returns<Agent>()({ agentId })` declares a call. Inputs and outputs are plain JSON. */
export function returns<Output = void>() {
  return <Shape extends z.ZodRawShape>(shape: Shape): Call<z.ZodObject<Shape>, Output> => ({
    input: z.object(shape),
  });
}

export interface Page<Item> {
  items: Item[];
  total: number;
}

export const paging = { offset: z.int().min(0), limit: z.int().min(1).max(1000) };

export const agentId = z.string();
export const rowId = z.int().positive();
/** The caller names long work, so that it can follow it by `job` events and stop it with `jobs.cancel`. */
export const jobId = z.string().optional();
export const jsonObject = z.record(z.string(), z.unknown());

export const endpoint = z.object({
  url: z.string(),
  binding: z.enum(bindings),
  version: z.enum(versions),
  tenant: z.string().optional(),
}) satisfies z.ZodType<Endpoint>;
