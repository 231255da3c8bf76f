" Recognises Stance charts.
autocmd BufRead,BufNewFile *.chart,*.CHART setfiletype chart
