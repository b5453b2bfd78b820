import type { ChannelCount, List } from '../../schemas/api.js';
import { useResource } from './use-resource.js';

/** For suggestions, so it is empty until they have come, and if they do not. */
export function useChannelNames(): string[] {
  return useResource<List<ChannelCount>>('/v1/channels').data?.items.map(({ name }) => name) ?? [];
}
