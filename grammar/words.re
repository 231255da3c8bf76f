// What a name without quotes is made of, for the lexer and for whatever prints a name.

/*!include:re2c "unicode_categories.re" */

/*!re2c
letter    = L | Nl | "_";
joiner    = [\u200c\u200d];
word_part = letter | M | Nd | joiner;
*/
