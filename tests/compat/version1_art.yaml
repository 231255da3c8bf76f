clips:
  leap:
    frames: [100ms, 50ms, 150ms]
    markers: {peak: frame 1}
