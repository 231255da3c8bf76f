" Comments and indentation for Stance charts.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal expandtab shiftwidth=2 softtabstop=2 autoindent smartindent
setlocal comments=s1:/*,mb:*,ex:*/,://,:# commentstring=//\ %s
let b:undo_ftplugin = 'setlocal expandtab< shiftwidth< softtabstop< autoindent< smartindent< comments< commentstring<'
