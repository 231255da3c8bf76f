clips: {}
