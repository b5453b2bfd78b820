import { type Static, Type } from '@sinclair/typebox';

export const ChannelList = Type.Object({
  names: Type.Array(Type.String(), { description: "A channel's position is its number in block keys." }),
});
export type ChannelList = Static<typeof ChannelList>;

export const TermPage = Type.Object({ terms: Type.Array(Type.String()) });
export type TermPage = Static<typeof TermPage>;

export const HistoryLink = Type.Object({
  id: Type.Integer(),
  newestAt: Type.Integer({ description: "The time of the segment's last change." }),
  bytes: Type.Integer(),
});
export type HistoryLink = Static<typeof HistoryLink>;

export const BlockHead = Type.Object(
  {
    stamp: Type.Integer({ description: 'The revision that all its prices are right for.' }),
    seq: Type.Integer({ description: 'Rises with every write.' }),
    writtenAt: Type.Integer({ description: 'Never falls, whatever the clocks of its writers say.' }),
    slots: Type.Integer(),
    live: Type.Integer({ description: 'Slots that hold a price that was not removed.' }),
    terms: Type.Integer({ description: 'The size of a term table that knows all its term ids.' }),
    segments: Type.Array(Type.Integer(), {
      description:
        'The id of each segment, in a fixed order; 0 for one that is small enough to lie in the head.',
    }),
    history: Type.Array(HistoryLink, { description: 'Oldest first.' }),
    positions: Type.Record(Type.String(), Type.Integer(), {
      description: 'For each log of price changes, the last offset applied.',
    }),
  },
  { description: 'What starts the head of a block: as JSON, but for `history`, which follows it as floats.' },
);
export type BlockHead = Static<typeof BlockHead>;
