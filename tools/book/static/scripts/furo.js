// In place of the theme's own script, which Debian ships as a module that no folder can load.
'use strict';

const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
document.body.dataset.theme = localStorage.getItem('theme') || (prefersDark ? 'dark' : 'light');
document.documentElement.classList.remove('no-js');

for (const button of document.querySelectorAll('.theme-toggle')) {
  button.addEventListener('click', () => {
    document.body.dataset.theme = document.body.dataset.theme === 'dark' ? 'light' : 'dark';
    localStorage.setItem('theme', document.body.dataset.theme);
  });
}
