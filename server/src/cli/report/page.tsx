import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { PAGE_STYLE } from './style';

/** The page quotes code and names from anywhere. The renderer escapes them, and this would stop whatever got past it. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

/** One page that needs no other file, no network and no script. */
export function renderPage(head: { title: string; subject: string; lead: string }, body: ComponentChildren): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${head.title} · Misnomer`}</title>
        <style dangerouslySetInnerHTML={{ __html: PAGE_STYLE }} />
      </head>
      <body>
        <main>
          <header>
            <h1>{head.title}</h1>
            <p class="soft">{head.subject}</p>
            <p class="lead">{head.lead}</p>
          </header>
          {body}
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
