// In place of a page that the builds of older trees generate.
static unsigned char index_html_gz[1];
static unsigned int index_html_gz_len;
