" Highlights Stance charts. Most keywords are also good names, so they count only where a statement starts.
if exists('b:current_syntax')
  finish
endif

let s:start = '\v%(%(^|[{};])\s*)@80<='
let s:action_start = '\v%(%(^|[{};]|<entry|<exit)\s*)@80<='
let s:not_assigned = '>%(\s*[-+]?\=[^=])@!'

" Defines the keywords that start some statements, and the options that may follow them.
function! s:statement(group, start, keywords, options) abort
  let l:start = '/' . a:start . '<%(' . a:keywords . ')' . s:not_assigned . '/'
  if empty(a:options)
    execute 'syntax match' a:group l:start
    return
  endif
  let l:option = 'chartOption_' . matchstr(a:keywords, '\w\+')
  execute 'syntax match' l:option 'contained /\v%(<%(by|play|clip|pace)\s|[-+*/(,]\s?)@8<!<%(' . a:options . ')>/'
  execute 'syntax region chartStatement matchgroup=' . a:group 'start=' . l:start
        \ 'matchgroup=NONE end=/\ze[{};]\|$/ contains=@chartExpression,' . l:option
  execute 'highlight default link' l:option 'Keyword'
endfunction

syntax match chartKeyword /\v<at>%(\s+[-(0-9a-zA-Z_])@=|%([0-9)]\s)@2<=%(speed|free)>/
call s:statement('chartKeyword', s:start, 'import|fps|initial|never|chance|score', '')
call s:statement('chartKeyword', s:start, 'clips\s+from', 'root')
call s:statement('chartKeyword', s:start, 'weight', 'fade')
call s:statement('chartKeyword', s:action_start, 'use', '')
call s:statement('chartDeclaration', s:start, 'parallel\s+chart|deep\s+history|chart|state|region|layer|parallel', '')
call s:statement('chartDeclaration', s:start, 'final|history|template|enum|const|let|input|var|predicate|signal|timer', '')
call s:statement('chartDeclaration', s:start, 'event', 'buffer|group')
call s:statement('chartDeclaration', s:start, 'clip|marker|window|curve|travel', 'loop|once|pingpong|frames|stride|at|frame')
call s:statement('chartDeclaration', s:start, 'blend|facing',
      \ 'by|smooth|lock|restart|fade|ease|sync|else|hysteresis|sectors|deadzone')
call s:statement('chartTrigger', s:start, 'on\s+marker|on\s+done|on|when|after|every|entry|exit', '')
call s:statement('chartAction', s:action_start, 'play|stop|fade', 'on|fade|speed|pace|from|frame|restart|ease|sync')
call s:statement('chartAction', s:action_start, 'emit|raise|start|clear', '')

syntax keyword chartConditional if else reenter
syntax keyword chartOperator and or not
syntax keyword chartBoolean true false
syntax match chartOperator /->/
syntax match chartType /\v<%(bool|int|float|duration)>/
syntax match chartFunction /\v<%(abs|min|max|clamp|mod|length|sqrt|floor|sign|lerp|int|float|in|playing|during|running|random)\ze\s*\(/
syntax match chartFunction /\v<%(finished|elapsed|progress|remaining)>/
syntax match chartNumber /\v<\d+%(\.\d+)?%([eE][-+]?\d+)?%(\%|%(ms|s|f)?>)/
syntax region chartString start=/"/ end=/"\|$/
syntax match chartComment "\v%(//|#).*" contains=@Spell
syntax region chartComment start="/\*" end="\*/" contains=@Spell
syntax cluster chartExpression
      \ contains=chartOperator,chartBoolean,chartType,chartFunction,chartNumber,chartString,chartComment
syntax sync ccomment chartComment minlines=100

highlight default link chartKeyword Keyword
highlight default link chartDeclaration Structure
highlight default link chartTrigger Conditional
highlight default link chartAction Statement
highlight default link chartConditional Conditional
highlight default link chartOperator Operator
highlight default link chartBoolean Boolean
highlight default link chartType Type
highlight default link chartFunction Function
highlight default link chartNumber Number
highlight default link chartString String
highlight default link chartComment Comment

let b:current_syntax = 'chart'
