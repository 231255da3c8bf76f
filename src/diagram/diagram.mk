# `stance graph` runs Graphviz for SVG.

APT_PACKAGES += graphviz
