// Stands in for the file that bundle.mjs writes, in a build that lacks the tools for the viewer.
const unsigned char viewer_page[] = "";
const unsigned char viewer_model_script[] = "";
