/** Words for new names when no model or corpus gives any. None is a keyword or a standard library's name. */
export const NEUTRAL_WORDS: readonly string[] = `
  acorn alder almond amber anvil apple apricot aspen badger bamboo banjo barley basil beacon beaver birch bison
  bramble brook butter cabin cactus camel candle canoe canyon carrot cedar celery cello cherry chestnut cider clover
  cobalt cocoa comet copper coral cotton cougar crane cricket cypress daisy dolphin donkey dune eagle ember falcon
  fennel fern ferret fiddle finch fjord flute forest garlic garnet gazelle gecko geyser ginger glacier goose granite
  grape gravel guava harbor harp hazel heron hickory honey hornet iguana indigo island ivory jackal jade jaguar jasmine
  juniper kayak kelp kettle kiwi koala lagoon lantern larch lark laurel lemon lemur lentil lilac linen lizard llama
  lobster lotus lynx magpie mango maple marble marmot meadow melon mink moose moss mustard nectar nettle nickel nutmeg
  oak oasis ocean olive onion onyx opal orchid osprey otter owl oyster papaya parrot parsley peach pearl pebble pecan
  pelican pepper pigeon pine plum poplar poppy prairie puffin pumpkin quail quartz quince rabbit radish raisin raven
  reef rhubarb river robin saddle saffron sage salmon sesame sorrel sparrow spruce squash stork sumac swan thistle
  thyme tiger timber topaz toucan trout tulip tundra turnip turtle valley velvet violet walnut walrus weasel whale
  wheat willow wombat wren yarrow zebra zinc
`
  .trim()
  .split(/\s+/);
