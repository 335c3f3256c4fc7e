// VS Code shows an installed extension's README and changelog with no access to its files. It strips every image and
// link that isn't a web address, and its newer releases strip images that are inlined as data too.

const LOCAL_IMAGE = /!\[[^\]]*\]\((?!https:)[^)]*\)\n*/g;
const LOCAL_LINK = /\[([^\]]+)\]\((?!https?:|mailto:|#)([^)#]+)[^)]*\)/g;

/** Markdown for the extension's page: without local images, and with a link to a file turned into its path. */
export function forExtensionPage(markdown) {
  const text = markdown.replace(LOCAL_IMAGE, '');
  // vsce renames the licence.
  const named = text.replace('](LICENSE)', '](LICENSE.txt)').replace(LOCAL_LINK, '$1 (`$2`)');
  return named === text ? text : `${named}\nThe files that this page names are in the extension's folder.\n`;
}
