// In place of a page that the builds of older trees generate.
static unsigned char loading_html[1];
static unsigned int loading_html_len;
