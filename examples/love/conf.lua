function love.conf(settings)
  settings.window.title = "Stance: the fox"
  settings.window.width, settings.window.height = 800, 400
  settings.modules.audio, settings.modules.sound = false, false
end
