// Tells plain names from those that need quotes, by the lexer's own rule.
#include "base/name.h"

/*!include:re2c "words.re" */

bool name_is_plain(const char *name)
{
    const unsigned char *cursor = (const unsigned char *)name;
    const unsigned char *marker = cursor;

    /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    reserved = "true" | "false" | "and" | "or" | "not" | "if" | "else" | "reenter";

    reserved [\x00]          { return false; }
    letter word_part* [\x00] { return true; }
    *                        { return false; }
    */
}
