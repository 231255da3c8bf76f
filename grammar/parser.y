// The grammar of charts, for Lemon.
//
// It sees no line ends that do not count (src/syntax/tokenize.c) and no errors: src/syntax/parse.c mends a
// faulty statement first, or puts a LOST token in its place. A `simple` statement needs a separator after it,
// unless it is the last; a `braced` one ends in `}` and needs none.

%name stance_grammar
%token_prefix SYMBOL_
%token_type {token}
%extra_context {builder *b}
%stack_size {AUTOMATON_STACK_SIZE}
%start_symbol text

%include {
#include "syntax/automaton.h"
#include "syntax/shorthand.h"

#define NDEBUG 1
#define YYNOERRORRECOVERY 1
#define stance_grammar_ENGINEALWAYSONSTACK 1

void stance_grammarInit(void *parser, builder *b);
void stance_grammarFinalize(void *parser);
int stance_grammarFallback(int symbol);
void stance_grammar(void *parser, int symbol, token value);
}

%fallback NAME
    AFTER AT BLEND BUFFER BY CHANCE CHART CLEAR CLIP CLIPS CONST CURVE DEADZONE DEEP DONE EASE EMIT ENTRY ENUM
    EVENT EVERY EXIT FACING FADE FINAL FPS FRAME FRAMES FREE FROM GROUP HISTORY HYSTERESIS IMPORT INITIAL INPUT
    LAYER LET LOCK LOOP MARKER NEVER ON ONCE PACE PARALLEL PINGPONG PLAY PREDICATE RAISE REGION RESTART ROOT
    SCORE SECTORS SIGNAL SMOOTH SPEED START STATE STOP STRIDE SYNC TEMPLATE TIMER TRAVEL USE VAR WEIGHT WHEN
    WINDOW.

%right QUESTION COLON.
%left OR.
%left AND.
%right NOT.
%nonassoc EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL.
%left PLUS MINUS.
%left STAR SLASH.

text ::= declarations(L).                       { b->file->declarations = L.first; }
text ::= declarations(L) simple_declaration(D). { ADD(L, D); b->file->declarations = L.first; }
text ::= LONE_EXPRESSION expr(E) LINE_END.      { b->lone_expression = E.node; }

separator ::= LINE_END.
separator ::= SEMICOLON.

// The braces of a lost statement are still parsed, for the errors in them.
lost_braced ::= LOST_BEFORE_BODY body.
lost_braced ::= LOST_BEFORE_BLOCK block.

// Names

%type name {syntax_name *}
name(A) ::= NAME(T).   { A = build_name(b, T); }
name(A) ::= QUOTED(T). { A = build_name(b, T); }

%type names {LIST(name)}
names(L) ::= name(N).                { START(L, N); }
names(L) ::= names(L) COMMA name(N). { ADD(L, N); }

%type dotted {LIST(name)}
dotted(L) ::= name(N).               { START(L, N); }
dotted(L) ::= dotted(L) DOT name(N). { ADD(L, N); }

%type path {syntax_path *}
path(A) ::= dotted(L). { A = NODE(path, L.first->span, .names = L.first); }

%type paths {LIST(path)}
paths(L) ::= path(P).                { START(L, P); }
paths(L) ::= paths(L) COMMA path(P). { ADD(L, P); }

// Declarations

%type declarations {LIST(declaration)}
declarations(L) ::= .                                                { CLEAR(L); }
declarations    ::= declarations separator.
declarations(L) ::= declarations(L) simple_declaration(D) separator. { ADD(L, D); }
declarations(L) ::= declarations(L) braced_declaration(D).           { ADD(L, D); }

%type simple_declaration {syntax_declaration *}
simple_declaration(A) ::= IMPORT(K) QUOTED(P).             { A = build_import(b, DECLARATION_IMPORT, K, P); }
simple_declaration(A) ::= CLIPS(K) FROM QUOTED(P).         { A = build_import(b, DECLARATION_CLIPS_FROM, K, P); }
simple_declaration(A) ::= TIMER(K) names(L).               { A = DECLARATION(K, TIMER, .names = L.first); }
simple_declaration(A) ::= FPS(K) INT(N).                   { A = build_fps(b, K, N); }
simple_declaration(A) ::= CONST(K) name(N) ASSIGN expr(E). { A = DECLARATION(K, CONST, .names = N, .value = E.node); }
simple_declaration(A) ::= LET(K) name(N) ASSIGN expr(E).   { A = DECLARATION(K, LET, .names = N, .value = E.node); }
simple_declaration(A) ::= PREDICATE(K) names(L).           { A = DECLARATION(K, PREDICATE, .names = L.first); }
simple_declaration(A) ::= EVENT(K) events(L).              { A = DECLARATION(K, EVENT, .messages = L.first); }
simple_declaration(A) ::= SIGNAL(K) signals(L).            { A = DECLARATION(K, SIGNAL, .messages = L.first); }
simple_declaration(A) ::= NEVER(K) expr(E).                { A = DECLARATION(K, NEVER, .value = E.node); }
simple_declaration(A) ::= CLIPS(K) FROM QUOTED(P) ROOT name(N). {
    A = build_import(b, DECLARATION_CLIPS_FROM, K, P);
    if (A) A->root = N;
}
simple_declaration(A) ::= INPUT(K) names(L) COLON name(T) default(E). {
    A = DECLARATION(K, INPUT, .names = L.first, .type = T, .value = E);
}
simple_declaration(A) ::= VAR(K) names(L) COLON name(T) default(E). {
    A = DECLARATION(K, VAR, .names = L.first, .type = T, .value = E);
}
simple_declaration(A) ::= FACING(K) name(N) BY pair(V) facing_options(O). {
    A = DECLARATION(K, FACING, .names = N, .value = V, .options = O);
}
simple_declaration(A) ::= clip(A).
simple_declaration(A) ::= blend(A).
simple_declaration(A) ::= LOST. { A = NULL; }

%type braced_declaration {syntax_declaration *}
braced_declaration(A) ::= ENUM(K) name(N) OPEN_BRACE all_members(L) CLOSE_BRACE. {
    A = DECLARATION(K, ENUM, .names = N, .members = L.first, .has_body = true, .is_partial = L.is_partial);
    build_check_members(b, A);
}
braced_declaration(A) ::= clip(A) OPEN_BRACE all_marks(L) CLOSE_BRACE. {
    A->marks = L.first; A->has_body = true; A->is_partial = L.is_partial; EXTEND(A);
}
braced_declaration(A) ::= blend(A) OPEN_BRACE all_nodes(L) CLOSE_BRACE. {
    A->nodes = L.first; A->has_body = true; A->is_partial = L.is_partial; EXTEND(A);
}
braced_declaration(A) ::= TEMPLATE(K) name(N) template_parameters(P) template_body(B). {
    A = DECLARATION(K, TEMPLATE, .names = N, .parameters = P, .state = OUTERMOST(PLAIN, N, B), .has_body = true);
    build_check_template(b, A->state);
}
braced_declaration(A) ::= CHART(K) name(N) body(B). {
    A = DECLARATION(K, CHART, .names = N, .state = OUTERMOST(PLAIN, N, B), .has_body = true);
}
braced_declaration(A) ::= PARALLEL(K) CHART name(N) body(B). {
    A = DECLARATION(K, CHART, .names = N, .state = OUTERMOST(PARALLEL, N, B), .has_body = true);
}
braced_declaration(A) ::= lost_braced. { A = NULL; }

%type default {syntax_expression *}
default(A) ::= .               { A = NULL; }
default(A) ::= ASSIGN expr(E). { A = E.node; }

%type template_parameters {syntax_name *}
template_parameters(A) ::= .                                { A = NULL; }
template_parameters(A) ::= OPEN_PAREN names(L) CLOSE_PAREN. { A = L.first; }

list_separator ::= separator.
list_separator ::= COMMA.

%type all_members {LIST(name)}
all_members(L) ::= members(L).
all_members(L) ::= members(L) member(M). { ADD(L, M); }

%type members {LIST(name)}
members(L) ::= .                                    { CLEAR(L); }
members    ::= members separator.
members(L) ::= members(L) member(M) list_separator. { ADD(L, M); }

%type member {syntax_name *}
member(A) ::= name(A).
member(A) ::= LOST. { A = NULL; }

// Events and signals

%type events {LIST(message)}
events(L) ::= event(E).                 { START(L, E); }
events(L) ::= events(L) COMMA event(E). { ADD(L, E); }

%type event {syntax_message *}
event(A) ::= message(A) event_options(O). { build_check_event_name(b, A->name); A->options = O; EXTEND(A); }

%type signals {LIST(message)}
signals(L) ::= message(M).                  { START(L, M); }
signals(L) ::= signals(L) COMMA message(M). { ADD(L, M); }

%type message {syntax_message *}
message(A) ::= name(N). { A = NODE(message, N->span, .name = N); }
message(A) ::= name(N) OPEN_PAREN parameters(L) CLOSE_PAREN. {
    A = NODE(message, N->span, .name = N, .parameters = L.first);
}

%type parameters {LIST(parameter)}
parameters(L) ::= parameter(P).                     { START(L, P); }
parameters(L) ::= parameters(L) COMMA parameter(P). { ADD(L, P); }

%type parameter {syntax_parameter *}
parameter(A) ::= name(N) COLON name(T). { A = BUILD(b, parameter, .name = N, .type = T); }

// Motions

%type clip {syntax_declaration *}
clip(A) ::= CLIP(K) names(L) clip_options(O). { A = DECLARATION(K, CLIP, .names = L.first, .options = O); }

%type all_marks {LIST(mark)}
all_marks(L) ::= marks(L).
all_marks(L) ::= marks(L) mark(M). { ADD(L, M); }

%type marks {LIST(mark)}
marks(L) ::= .                           { CLEAR(L); }
marks    ::= marks separator.
marks(L) ::= marks(L) mark(M) separator. { ADD(L, M); }

%type mark {syntax_mark *}
mark(A) ::= MARKER(K) name(N) AT positions(L). { A = NODE(mark, K, .kind = MARK_MARKER, .name = N, .positions = L.first); }
mark(A) ::= WINDOW(K) name(N) position(S) DOTS position(E). {
    S->next = E;
    A = NODE(mark, K, .kind = MARK_WINDOW, .name = N, .positions = S);
}
mark(A) ::= CURVE(K) name(N) ASSIGN keys(L).  { A = NODE(mark, K, .kind = MARK_CURVE, .name = N, .positions = L.first); }
mark(A) ::= TRAVEL(K) name(N) ASSIGN keys(L). { A = NODE(mark, K, .kind = MARK_TRAVEL, .name = N, .positions = L.first); }
mark(A) ::= LOST.                             { A = NULL; }

%type keys {LIST(position)}
keys(L) ::= key(P).               { START(L, P); }
keys(L) ::= keys(L) COMMA key(P). { ADD(L, P); }

%type key {syntax_position *}
key(A) ::= expr(E) AT position(P). { P->key_value = E.node; A = P; }

%type positions {LIST(position)}
positions(L) ::= position(P).                    { START(L, P); }
positions(L) ::= positions(L) COMMA position(P). { ADD(L, P); }

%type position {syntax_position *}
position(A) ::= expr(E).           { A = NODE(position, E.node->span, .value = E.node); }
position(A) ::= FRAME(K) count(N). { A = NODE(position, K, .value = N, .is_frame = true); }
position(A) ::= FRAME(K) MINUS(T) INT(N). {
    A = NODE(position, K, .value = build_prefix(b, EXPRESSION_NEGATE, T, build_literal(b, N)).node, .is_frame = true);
}

%type blend {syntax_declaration *}
blend(A) ::= BLEND(K) names(L) BY point(V) blend_options(O). {
    A = DECLARATION(K, BLEND, .names = L.first, .value = V, .options = O);
}

%type all_nodes {LIST(node)}
all_nodes(L) ::= nodes(L).
all_nodes(L) ::= nodes(L) node(N). { ADD(L, N); }

%type nodes {LIST(node)}
nodes(L) ::= .                                { CLEAR(L); }
nodes    ::= nodes separator.
nodes(L) ::= nodes(L) node(N) list_separator. { ADD(L, N); }

%type node {syntax_node *}
node(A) ::= name(N) node_options(O). { A = NODE(node, N->span, .name = N, .options = O); }
node(A) ::= LOST.                    { A = NULL; }

%type point {syntax_expression *}
point(A) ::= expr(E). { A = E.node; }
point(A) ::= pair(A).

%type pair {syntax_expression *}
pair(A) ::= OPEN_PAREN expr(X) COMMA expr(Y) CLOSE_PAREN. { X.node->next = Y.node; A = X.node; }

%type count {syntax_expression *}
count(A) ::= INT(T). { A = build_literal(b, T).node; }

// Options, and the statements that take each. These are the rules that have no %type of their own.

%default_type {syntax_option *}

on(A)         ::= ON(K) name(N).         { A = OPTION(K, ON, .name = N); }
fade(A)       ::= FADE(K) expr(E).       { A = OPTION(K, FADE, .value = E.node); }
speed(A)      ::= SPEED(K) expr(E).      { A = OPTION(K, SPEED, .value = E.node); }
hysteresis(A) ::= HYSTERESIS(K) expr(E). { A = OPTION(K, HYSTERESIS, .value = E.node); }
restart(A)    ::= RESTART(K).            { A = OPTION(K, RESTART); }
ease(A)       ::= EASE(K).               { A = OPTION(K, EASE); }
sync(A)       ::= SYNC(K).               { A = OPTION(K, SYNC); }

play_option(A) ::= on(A).
play_option(A) ::= fade(A).
play_option(A) ::= speed(A).
play_option(A) ::= restart(A).
play_option(A) ::= ease(A).
play_option(A) ::= sync(A).
play_option(A) ::= PACE(K) expr(E).     { A = OPTION(K, PACE, .value = E.node); }
play_option(A) ::= FROM(K) position(P). { A = OPTION(K, FROM, .position = P); }

stop_option(A) ::= on(A).
stop_option(A) ::= fade(A).
stop_option(A) ::= ease(A).

fade_option(A) ::= on(A).
fade_option(A) ::= ease(A).

event_option(A) ::= BUFFER(K) expr(E). { A = OPTION(K, BUFFER, .value = E.node); }
event_option(A) ::= GROUP(K) name(N).  { A = OPTION(K, GROUP, .name = N); }

clip_option(A) ::= DURATION(T).        { A = OPTION(T, LENGTH, .value = build_literal(b, T).node); }
clip_option(A) ::= LOOP(K).            { A = OPTION(K, LOOP); }
clip_option(A) ::= ONCE(K).            { A = OPTION(K, ONCE); }
clip_option(A) ::= PINGPONG(K).        { A = OPTION(K, PINGPONG); }
clip_option(A) ::= FRAMES(K) count(N). { A = OPTION(K, FRAMES, .value = N); }
clip_option(A) ::= STRIDE(K) expr(E).  { A = OPTION(K, STRIDE, .value = E.node); }

facing_option(A) ::= hysteresis(A).
facing_option(A) ::= SECTORS(K) count(N). { A = OPTION(K, SECTORS, .value = N); }
facing_option(A) ::= DEADZONE(K) expr(E). { A = OPTION(K, DEADZONE, .value = E.node); }

blend_option(A) ::= fade(A).
blend_option(A) ::= hysteresis(A).
blend_option(A) ::= restart(A).
blend_option(A) ::= ease(A).
blend_option(A) ::= sync(A).
blend_option(A) ::= SMOOTH(K).       { A = OPTION(K, SMOOTH); }
blend_option(A) ::= LOCK(K).         { A = OPTION(K, LOCK); }
blend_option(A) ::= ELSE(K) name(N). { A = OPTION(K, ELSE, .name = N); }

node_option(A) ::= speed(A).
node_option(A) ::= AT(K) point(V). { A = OPTION(K, AT, .value = V); }
node_option(A) ::= FREE(K).        { A = OPTION(K, FREE); }

play_options(L)   ::= .                                   { L = NULL; }
play_options(L)   ::= play_options(L) play_option(O).     { L = build_add_option(b, L, O); }
stop_options(L)   ::= .                                   { L = NULL; }
stop_options(L)   ::= stop_options(L) stop_option(O).     { L = build_add_option(b, L, O); }
fade_options(L)   ::= .                                   { L = NULL; }
fade_options(L)   ::= fade_options(L) fade_option(O).     { L = build_add_option(b, L, O); }
event_options(L)  ::= .                                   { L = NULL; }
event_options(L)  ::= event_options(L) event_option(O).   { L = build_add_option(b, L, O); }
clip_options(L)   ::= .                                   { L = NULL; }
clip_options(L)   ::= clip_options(L) clip_option(O).     { L = build_add_option(b, L, O); }
facing_options(L) ::= .                                   { L = NULL; }
facing_options(L) ::= facing_options(L) facing_option(O). { L = build_add_option(b, L, O); }
blend_options(L)  ::= .                                   { L = NULL; }
blend_options(L)  ::= blend_options(L) blend_option(O).   { L = build_add_option(b, L, O); }
node_options(L)   ::= .                                   { L = NULL; }
node_options(L)   ::= node_options(L) node_option(O).     { L = build_add_option(b, L, O); }

// States

%type body {LIST(item)}
body(A) ::= OPEN_BRACE items(L) CLOSE_BRACE.                { A = L; }
body(A) ::= OPEN_BRACE items(L) simple_item(I) CLOSE_BRACE. { ADD_ITEM(L, I); A = L; }

%type items {LIST(item)}
items(L) ::= .                                  { CLEAR(L); }
items    ::= items separator.
items(L) ::= items(L) simple_item(I) separator. { ADD_ITEM(L, I); }
items(L) ::= items(L) braced_item(I).           { ADD_ITEM(L, I); }

// A template holds the parts of a state or actions. Both parse, and build_check_template refuses a mix.
%type template_body {LIST(item)}
template_body(A) ::= OPEN_BRACE lines(L) CLOSE_BRACE.                { A = L; }
template_body(A) ::= OPEN_BRACE lines(L) simple_line(I) CLOSE_BRACE. { ADD_ITEM(L, I); A = L; }

%type lines {LIST(item)}
lines(L) ::= .                                  { CLEAR(L); }
lines    ::= lines separator.
lines(L) ::= lines(L) simple_line(I) separator. { ADD_ITEM(L, I); }
lines(L) ::= lines(L) braced_line(I).           { ADD_ITEM(L, I); }

%type simple_line {syntax_item *}
simple_line(A) ::= simple_item(A).
simple_line(A) ::= plain_action(X). { A = ITEM(X->span, ACTION, .actions = X); }

%type braced_line {syntax_item *}
braced_line(A) ::= braced_item(A).
braced_line(A) ::= if_action(X). { A = ITEM(X->span, ACTION, .actions = X); }

%type simple_item {syntax_item *}
simple_item(A) ::= state(A).
simple_item(A) ::= history(A).
simple_item(A) ::= history(A) ARROW paths(L).   { A->history.targets = L.first; EXTEND(A); }
simple_item(A) ::= INITIAL(K) paths(L).         { A = ITEM(K, INITIAL, .targets = L.first); }
simple_item(A) ::= hook(A) simple_action(X).    { A->actions = X; EXTEND(A); }
simple_item(A) ::= transition(A).
simple_item(A) ::= use(X).                      { A = ITEM(X->span, USE, .actions = X); }
simple_item(A) ::= WEIGHT(K) expr(E).           { A = ITEM(K, WEIGHT, .weight = {E.node, NULL}); }
simple_item(A) ::= WEIGHT(K) expr(E) fade(O).   { A = ITEM(K, WEIGHT, .weight = {E.node, O->value}); }
simple_item(A) ::= CHANCE(K) expr(E).           { A = ITEM(K, CHANCE, .merit = E.node); }
simple_item(A) ::= SCORE(K) expr(E).            { A = ITEM(K, SCORE, .merit = E.node); }
simple_item(A) ::= LOST.                        { A = NULL; }

%type braced_item {syntax_item *}
braced_item(A) ::= state(A) body(B).       { A->state.items = B.first; A->state.is_partial = B.is_partial; EXTEND(A); }
braced_item(A) ::= hook(A) block(X).       { A->actions = X; EXTEND(A); }
braced_item(A) ::= hook(A) if_action(X).   { A->actions = X; EXTEND(A); }
braced_item(A) ::= transition(A) block(X). { A->transition.actions = X; EXTEND(A); }
braced_item(A) ::= when(A) block(X).       { A->transition.actions = X; EXTEND(A); }
braced_item(A) ::= lost_braced.            { A = NULL; }

%type state {syntax_item *}
state(A) ::= STATE(K) name(N).    { A = ITEM(K, STATE, .state = {.kind = STATE_PLAIN, .name = N}); }
state(A) ::= REGION(K) name(N).   { A = ITEM(K, STATE, .state = {.kind = STATE_REGION, .name = N}); }
state(A) ::= LAYER(K) name(N).    { A = ITEM(K, STATE, .state = {.kind = STATE_LAYER, .name = N}); }
state(A) ::= PARALLEL(K) name(N). { A = ITEM(K, STATE, .state = {.kind = STATE_PARALLEL, .name = N}); }
state(A) ::= FINAL(K) name(N).    { A = ITEM(K, STATE, .state = {.kind = STATE_FINAL, .name = N}); }

%type history {syntax_item *}
history(A) ::= HISTORY(K) name(N).      { A = ITEM(K, HISTORY, .history = {.name = N}); }
history(A) ::= DEEP(K) HISTORY name(N). { A = ITEM(K, HISTORY, .history = {.name = N, .is_deep = true}); }

%type hook {syntax_item *}
hook(A) ::= ENTRY(K). { A = ITEM(K, ENTRY); }
hook(A) ::= EXIT(K).  { A = ITEM(K, EXIT); }

// Transitions

%type transition {syntax_item *}
transition(A) ::= guarded(A).
transition(A) ::= guarded(A) ARROW reenter(R) paths(L). {
    A->transition.reenters = R; A->transition.targets = L.first; EXTEND(A);
}
transition(A) ::= when(A) ARROW reenter(R) paths(L). {
    A->transition.reenters = R; A->transition.targets = L.first; EXTEND(A);
}

%type when {syntax_item *}
when(A) ::= WHEN(K) expr(E). { A = TRIGGER(K, WHEN, .guard = E.node); A->transition.trigger_span.end = K.end; }

%type guarded {syntax_item *}
guarded(A) ::= trigger(A).
guarded(A) ::= trigger(A) IF expr(E). { A->transition.guard = E.node; EXTEND(A); }

%type trigger {syntax_item *}
trigger(A) ::= ON(K) event_names(L). { A = TRIGGER(K, EVENT, .names = L.first); }
trigger(A) ::= ON(K) MARKER path(P). { A = TRIGGER(K, MARKER, .names = P->names); }
trigger(A) ::= ON(K) DONE.           { A = TRIGGER(K, DONE); }
trigger(A) ::= AFTER(K) expr(E).     { A = TRIGGER(K, AFTER, .delay = E.node); }
trigger(A) ::= EVERY(K) expr(E).     { A = TRIGGER(K, EVERY, .delay = E.node); }

%type event_names {LIST(name)}
event_names(L) ::= name(N).                      { build_check_event_name(b, N); START(L, N); }
event_names(L) ::= event_names(L) COMMA name(N). { build_check_event_name(b, N); ADD(L, N); }

%type reenter {bool}
reenter(A) ::= .        { A = false; }
reenter(A) ::= REENTER. { A = true; }

// Actions

%type block {syntax_action *}
block(A) ::= OPEN_BRACE actions(L) CLOSE_BRACE.                    { A = L.first; }
block(A) ::= OPEN_BRACE actions(L) unbraced_action(X) CLOSE_BRACE. { ADD(L, X); A = L.first; }

%type actions {LIST(action)}
actions(L) ::= .                                        { CLEAR(L); }
actions    ::= actions separator.
actions(L) ::= actions(L) unbraced_action(X) separator. { ADD(L, X); }
actions(L) ::= actions(L) if_action(X).                 { ADD(L, X); }
actions    ::= actions lost_braced.

%type unbraced_action {syntax_action *}
unbraced_action(A) ::= simple_action(A).
unbraced_action(A) ::= LOST. { A = NULL; }

%type simple_action {syntax_action *}
simple_action(A) ::= plain_action(A).
simple_action(A) ::= use(A).

%type use {syntax_action *}
use(A) ::= USE(K) name(N) arguments(X). { A = ACTION(K, USE, .name = N, .value = X); }

%type plain_action {syntax_action *}
plain_action(A) ::= PLAY(K) name(N) play_options(O). { A = ACTION(K, PLAY, .name = N, .options = O); }
plain_action(A) ::= STOP(K) stop_options(O).         { A = ACTION(K, STOP, .options = O); }
plain_action(A) ::= FADE(K) expr(E) fade_options(O). { A = ACTION(K, FADE, .value = E.node, .options = O); }
plain_action(A) ::= EMIT(K) name(N) arguments(X).    { A = ACTION(K, EMIT, .name = N, .value = X); }
plain_action(A) ::= RAISE(K) name(N) arguments(X).   { A = ACTION(K, RAISE, .name = N, .value = X); }
plain_action(A) ::= START(K) name(N) expr(E).        { A = ACTION(K, START, .name = N, .value = E.node); }
plain_action(A) ::= CLEAR(K) name(N).                { A = ACTION(K, CLEAR, .name = N); }
plain_action(A) ::= name(N) ASSIGN expr(E).          { A = ACTION(N->span, ASSIGN, .name = N, .value = E.node); }
plain_action(A) ::= name(N) PLUS_ASSIGN expr(E).     { A = ACTION(N->span, ADD, .name = N, .value = E.node); }
plain_action(A) ::= name(N) MINUS_ASSIGN expr(E).    { A = ACTION(N->span, SUBTRACT, .name = N, .value = E.node); }

%type if_action {syntax_action *}
if_action(A) ::= branches(L). { A = ACTION(L.first->span, IF, .branches = L.first); }
if_action(A) ::= branches(L) ELSE(K) block(X). {
    L.last->next = NODE(branch, K, .actions = X);
    A = ACTION(L.first->span, IF, .branches = L.first);
}

%type branches {LIST(branch)}
branches(L) ::= branch(X).                  { START(L, X); }
branches(L) ::= branches(L) ELSE branch(X). { ADD(L, X); }

%type branch {syntax_branch *}
branch(A) ::= IF(K) expr(E) block(X). { A = NODE(branch, K, .condition = E.node, .actions = X); }

// Expressions

%type arguments {syntax_expression *}
arguments(A) ::= .                                { A = NULL; }
arguments(A) ::= OPEN_PAREN exprs(L) CLOSE_PAREN. { A = L.node; }

%type exprs {term}
exprs(L) ::= expr(L).                { L = build_list(L); }
exprs(L) ::= exprs(L) COMMA expr(E). { L = build_longer_list(L, E); }

%token_class literal TRUE|FALSE|INT|FLOAT|DURATION.
%token_class comparison EQUAL|NOT_EQUAL|LESS|LESS_EQUAL|GREATER|GREATER_EQUAL.

// A minus sign has the precedence of `*`: since that groups to the left, the sign binds first.
%type expr {term}
expr(A) ::= literal(T).                              { A = build_literal(b, T); }
expr(A) ::= dotted(L).                               { A = build_path(b, L.first); }
expr(A) ::= name(N) OPEN_PAREN exprs(L) CLOSE_PAREN. { A = build_call(b, N, L); }
expr(A) ::= OPEN_PAREN(T) expr(E) CLOSE_PAREN.       { A = build_group(b, T, E); }
expr(A) ::= MINUS(T) expr(E). [STAR]                 { A = build_prefix(b, EXPRESSION_NEGATE, T, E); }
expr(A) ::= expr(A) STAR|SLASH(T) expr(E).           { A = build_binary(b, A, T, E); }
expr(A) ::= expr(A) PLUS|MINUS(T) expr(E).           { A = build_binary(b, A, T, E); }
expr(A) ::= expr(A) comparison(T) expr(E).           { A = build_binary(b, A, T, E); }
expr(A) ::= NOT(T) expr(E).                          { A = build_prefix(b, EXPRESSION_NOT, T, E); }
expr(A) ::= expr(A) AND(T) expr(E).                  { A = build_binary(b, A, T, E); }
expr(A) ::= expr(A) OR(T) expr(E).                   { A = build_binary(b, A, T, E); }
expr(A) ::= expr(A) QUESTION expr(X) COLON expr(Y).  { A = build_choice(b, A, X, Y); }

// The functions of automaton.h that need Lemon's tables.

%code {
#define SYMBOL_END_OF_TEXT 0
#define AS_SYMBOL(name, text) SYMBOL_##name,
static const YYCODETYPE symbols[] = {ALL_TOKENS(AS_SYMBOL)};

probe_answer probe_feed(probe *p, token_kind kind)
{
    for (;;) {
        // The engine's stack is as large, and so never overflows.
        if (p->depth + 1 >= AUTOMATON_STACK_SIZE)
            return PROBE_OVERFLOWED;
        YYACTIONTYPE state = p->states[p->depth - 1];
        YYACTIONTYPE action = yy_find_shift_action(symbols[kind], state);
        if (action <= YY_MAX_SHIFTREDUCE) {
            int pending_rule = action > YY_MAX_SHIFT ? YY_MIN_REDUCE - YY_MIN_SHIFTREDUCE : 0;
            p->states[p->depth++] = (uint16_t)(action + pending_rule);
            bool fell_back = yyFallback[symbols[kind]] && action == yy_find_shift_action(SYMBOL_NAME, state);
            return fell_back ? PROBE_TOOK_AS_NAME : PROBE_TOOK;
        }
        if (action < YY_MIN_REDUCE)
            return action == YY_ACCEPT_ACTION ? PROBE_TOOK : PROBE_REFUSED;
        int rule = action - YY_MIN_REDUCE;
        p->depth -= (size_t)-yyRuleInfoNRhs[rule];
        p->states[p->depth] = yy_find_reduce_action(p->states[p->depth - 1], yyRuleInfoLhs[rule]);
        p->depth++;
    }
}

engine *engine_create(arena *memory)
{
    // Its stack is large, and need not be zeroed for each file.
    return arena_grow(memory, NULL, 0, sizeof(engine));
}

void engine_start(engine *e, builder *tree)
{
    stance_grammarInit(e, tree);
}

void engine_feed(engine *e, token next)
{
    stance_grammar(e, symbols[next.kind], next);
    e->b->last_end = next.end;
}
}
