# One of everything that a manifest can say.
fps: 12
clips:
  idle: &resting {length: 1s, loop: true}
  détente: *resting
  run:
    length: 6f
    loop: true
    frames: 2
    stride: 1.6
    markers: {step: [frame 0, frame 1]}
  attack:
    frames: [300ms, 0.5s]
    markers: {hit: 450ms}
    windows: {hitbox: [400ms..550ms, 10%..20%], cancel: 70%..100%}
