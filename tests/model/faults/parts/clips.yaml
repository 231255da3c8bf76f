clips:
  walk: {length: 1s}
  swing: {length: 1s, markers: {hit: 500ms}}
